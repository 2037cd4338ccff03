/** Controls that show one field of the view. They hold no state of their own, so Back resets them too. */
import { type Choice, el } from './dom.js';
import { choose, finishTyping, follow, restarted, view } from './state.js';
import type { View } from './view.js';

/** A row of buttons of which one is pressed. */
export function switcher<Value>(
  label: string,
  choices: Choice<Value>[],
  chosen: (view: View) => Value,
  onChoose: (value: Value) => void,
): HTMLElement {
  const buttons = choices.map(([value, text]) => {
    const button = el('button', { onclick: () => onChoose(value) }, text);
    return follow(button, chosen, () => button.setAttribute('aria-pressed', String(chosen(view) === value)));
  });
  return el('div.switcher', { role: 'group', 'aria-label': label }, buttons);
}

export function dropdown(
  label: string,
  choices: Choice[],
  chosen: (view: View) => string,
  onChoose: (value: string) => void,
): HTMLElement {
  const options = choices.map(([value, text]) => el('option', { value }, text));
  const select: HTMLSelectElement = el(
    'select',
    { 'aria-label': label, onchange: () => onChoose(select.value) },
    options,
  );
  return follow(select, chosen, () => {
    select.value = chosen(view);
  });
}

export function searchBox(): HTMLElement {
  const input: HTMLInputElement = el('input', {
    type: 'search',
    id: 'search',
    'aria-label': 'Search',
    placeholder: 'Search paths, titles and reasons ( / )',
    oninput: () => choose({ ...restarted('ranking'), query: input.value }, { typed: true }),
    onchange: finishTyping,
  });
  const showQuery = () => {
    // Setting the value while it is being typed would move the caret, and end an input method's composition.
    if (input.value !== view.query) input.value = view.query;
  };
  return follow(input, ({ query }) => query, showQuery);
}
