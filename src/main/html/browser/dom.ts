/**
 * Makes an element. `spec` is a tag with classes, as in 'p.note'. Strings among the children become text, never markup.
 * Of the attributes, `on…` adds a listener and `style` is an object of properties; null and false are left out.
 */
export function el(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split('.');
  return fill(document.createElement(tag), classes, attributes, children);
}

export function svg(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split('.');
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, attributes, children);
}

function fill(element, classes, attributes, children) {
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    // The page's policy forbids the style attribute, and allows this.
    else if (name === 'style') Object.assign(element.style, value);
    else if (isShown(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(2).filter(isShown)) element.append(child);
  return element;
}

function isShown(value) {
  return value !== null && value !== undefined && value !== false;
}

/** Our messages quote code between backticks. */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? el('code', null, part) : part));
}

export function section(id, title, lead, ...children) {
  const heading = el('h2', { id: `${id}-title`, tabindex: -1 }, title);
  return el(
    'section',
    { id, 'aria-labelledby': heading.id },
    heading,
    lead && el('p.lead', null, prose(lead)),
    ...children,
  );
}

/** Scrolls to a section, and takes the keyboard along. */
export function goTo(id) {
  document.getElementById(id).scrollIntoView();
  document.getElementById(`${id}-title`).focus({ preventScroll: true });
}

/** A row of buttons of which one is pressed. `choices` are pairs of a value and its label. */
export function switcher(label, choices, chosen, onChoose) {
  const press = (value) => {
    for (const [index, button] of buttons.entries()) button.ariaPressed = String(choices[index][0] === value);
  };
  const buttons = choices.map(([value, text]) => {
    const onclick = () => {
      press(value);
      onChoose(value);
    };
    return el('button', { onclick }, text);
  });
  press(chosen);
  return { element: el('div.switcher', { role: 'group', 'aria-label': label }, buttons), press };
}

export function dropdown(label, choices, onChoose) {
  const options = choices.map(([value, text]) => el('option', { value }, text));
  return el('select', { 'aria-label': label, onchange: ({ target }) => onChoose(target.value) }, options);
}
