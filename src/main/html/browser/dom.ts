/** Builds DOM elements. Nothing here parses HTML, so a repository's text cannot become markup. */

export type Child = Node | string | number | false | null | undefined | Child[];
export type Choice<Value = string> = readonly [value: Value, label: string];

type Attribute = string | number | boolean | undefined | (() => void) | Partial<CSSStyleDeclaration>;
type Attributes = Record<string, Attribute> | null;
type Tag = keyof HTMLElementTagNameMap;
type Spec = Tag | `${Tag}.${string}`;
type ElementOf<Of extends Spec> = HTMLElementTagNameMap[(Of extends `${infer Name}.${string}` ? Name : Of) & Tag];

/**
 * Makes an element. `spec` is a tag with classes, as in 'p.note'. String children become text nodes.
 * An `on…` attribute adds a listener, `style` is an object of properties, and undefined or false values are omitted.
 */
export function el<Of extends Spec>(spec: Of, attributes: Attributes = null, ...children: Child[]): ElementOf<Of> {
  const [tag = '', ...classes] = spec.split('.');
  return fill(document.createElement(tag), classes, attributes, children) as ElementOf<Of>;
}

export function svg(spec: string, attributes: Attributes, ...children: Child[]): Element {
  const [tag = '', ...classes] = spec.split('.');
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, attributes, children);
}

function fill(element: HTMLElement | SVGElement, classes: string[], attributes: Attributes, children: Child[]) {
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    // The content security policy forbids the style attribute, but allows setting its properties.
    else if (typeof value === 'object') Object.assign(element.style, value);
    else if (isShown(value)) element.setAttribute(name, String(value));
  }
  append(element, children);
  return element;
}

function append(element: Element, child: Child): void {
  if (Array.isArray(child)) for (const each of child) append(element, each);
  else if (isShown(child)) element.append(typeof child === 'object' ? child : String(child));
}

export function isShown<Value>(value: Value | false | null | undefined): value is Value {
  return value !== null && value !== undefined && value !== false;
}

/** Our messages quote code between backticks. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? el('code', null, part) : part));
}

export function section(id: string, title: string, lead: string, ...children: Child[]): HTMLElement {
  const heading = el('h2', { id: `${id}-title`, tabindex: -1 }, title);
  return el(
    'section',
    { id, 'aria-labelledby': heading.id },
    heading,
    lead && el('p.lead', null, prose(lead)),
    ...children,
  );
}
