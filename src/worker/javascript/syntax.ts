import { childOfType, type Node, type Source, walk } from '../parse/tree.js';

const FUNCTIONS = new Set([
  'arrow_function',
  'function_expression',
  'function_declaration',
  'generator_function',
  'generator_function_declaration',
  'method_definition',
]);
const WRAPPERS = new Set([
  'parenthesized_expression',
  'await_expression',
  'non_null_expression',
  'as_expression',
  'satisfies_expression',
  'type_assertion',
  'instantiation_expression',
]);
const SCALARS = new Set(['string', 'number', 'true', 'false', 'null', 'undefined', 'regex']);
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', 0: '\0', '\n': '' };

export function isFunction(node: Node | undefined): boolean {
  return node !== undefined && FUNCTIONS.has(node.type);
}

export function isClass(node: Node): boolean {
  return node.type === 'class' || node.type === 'class_declaration' || node.type === 'abstract_class_declaration';
}

/** The expression under any parentheses, `await` and type assertions. */
export function unwrap(node: Node): Node {
  let inner = node;
  while (WRAPPERS.has(inner.type)) {
    const child = inner.type === 'type_assertion' ? inner.children.at(-1) : inner.children[0];
    if (!child) break;
    inner = child;
  }
  return inner;
}

/** The opposite of {@link unwrap}: the outermost node that stands for the same value. */
export function wrapped(node: Node): Node {
  let outer = node;
  while (outer.parent && WRAPPERS.has(outer.parent.type)) outer = outer.parent;
  return outer;
}

/** Whether nothing takes an expression's value, though it may be awaited. */
export function isStatement(expression: Node): boolean {
  return wrapped(expression).parent?.type === 'expression_statement';
}

/** A call's arguments; a tagged template has its template as the only one. */
export function argumentsOf(call: Node): Node[] {
  const last = call.children.at(-1);
  if (last?.type === 'arguments') return last.children;
  return last?.type === 'template_string' && call.children.length > 1 ? [last] : [];
}

/** The call that `node` is the callee of. */
export function callOf(node: Node): Node | undefined {
  const outer = wrapped(node);
  const { parent } = outer;
  const isCall = parent?.type === 'call_expression' || parent?.type === 'new_expression';
  return isCall && parent.children[0] === outer ? parent : undefined;
}

/** The member expression that reads a property of `node`. */
export function memberOf(node: Node): Node | undefined {
  const outer = wrapped(node);
  return outer.parent?.type === 'member_expression' && outer.parent.children[0] === outer ? outer.parent : undefined;
}

export function parametersOf(fn: Node): Node[] {
  const list = childOfType(fn, 'formal_parameters');
  if (!list) return fn.type === 'arrow_function' ? fn.children.slice(0, 1) : [];
  return list.children
    .map((item) => (item.type.endsWith('_parameter') ? item.children.find(({ type }) => type !== 'decorator') : item))
    .filter((item): item is Node => item !== undefined && item.type !== 'this');
}

export function bodyOf(fn: Node): Node {
  return fn.children.at(-1) ?? fn;
}

/** The expressions that a function returns. */
export function returnsOf(fn: Node): Node[] {
  const body = bodyOf(fn);
  if (body.type !== 'statement_block') return [body];
  const values: Node[] = [];
  walk(body, (node) => {
    if (node.type === 'return_statement') values.push(...node.children);
    return !isFunction(node);
  });
  return values;
}

/** A declarator's initialiser. */
export function initialiserOf(declarator: Node): Node | undefined {
  const last = declarator.children.length > 1 ? declarator.children.at(-1) : undefined;
  return last?.type === 'type_annotation' ? undefined : last;
}

export function operatorOf(node: Node, source: Source): string {
  const [first, second] = node.children;
  if (!first) return '';
  const between = second ? source.text.slice(first.end, second.start) : source.text.slice(node.start, first.start);
  return between.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '').trim();
}

function unescaped(raw: string): string {
  if (!raw.includes('\\')) return raw;
  return raw.replace(/\\(u\{[\da-f]{1,5}\}|u[\da-f]{4}|x[\da-f]{2}|[\s\S])/gi, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.replace(/[ux{}]/gi, ''), 16)) : (ESCAPES[code] ?? code),
  );
}

/** The value of a string, or of a template without substitutions. */
export function stringOf(node: Node | undefined, source: Source): string | undefined {
  const inner = node && unwrap(node);
  const plain = inner?.type === 'string' || (inner?.type === 'template_string' && inner.children.length === 0);
  return plain ? unescaped(source.of(inner).slice(1, -1)) : undefined;
}

/** A template's text and substituted expressions, in order. */
export function templateParts(template: Node, source: Source): (string | Node)[] {
  const parts: (string | Node)[] = [];
  let at = template.start + 1;
  for (const hole of template.children) {
    parts.push(unescaped(source.text.slice(at, hole.start)), hole.children[0] ?? hole);
    at = hole.end;
  }
  return [...parts, unescaped(source.text.slice(at, template.end - 1))];
}

/** The name of an object's or class's member. */
export function keyOf(member: Node, source: Source): string {
  const key = member.children.find(({ type }) => type !== 'decorator') ?? member;
  return stringOf(key, source) ?? source.of(key);
}

/** The value that an object literal gives to `key`. */
export function propertyOf(object: Node, key: string, source: Source): Node | undefined {
  const member = object.children.find((child) => child.type !== 'spread_element' && keyOf(child, source) === key);
  return member?.type === 'pair' ? member.children.at(-1) : member;
}

/** Made of literals alone, however deeply nested. */
export function isLiteral(node: Node): boolean {
  let literal = true;
  walk(node, (part) => {
    if (SCALARS.has(part.type) || part.type === 'property_identifier') return false;
    if (WRAPPERS.has(part.type)) {
      literal &&= isLiteral(unwrap(part));
      return false;
    }
    literal &&= ['array', 'object', 'pair', 'unary_expression', 'template_string'].includes(part.type);
    return literal;
  });
  return literal;
}
