/** The shapes of Python's syntax tree. Nothing here knows what a name stands for. */
import { ancestor, childOfType, type Node, type Source, unwrap, walk } from '../parse/tree.js';

export const SEQUENCES = new Set(['list', 'tuple', 'set', 'expression_list']);
const SCALARS = new Set(['integer', 'float', 'true', 'false', 'none', 'ellipsis']);
const HOLDS_LITERALS = new Set([...SEQUENCES, 'dictionary', 'pair', 'unary_operator', 'concatenated_string']);

export function isFunction({ type }: Node): boolean {
  return type === 'function_definition' || type === 'lambda';
}

export function isDefinition({ type }: Node): boolean {
  return type === 'function_definition' || type === 'class_definition';
}

export function isSplat({ type }: Node): boolean {
  return type.endsWith('_splat');
}

export function withoutAwait(node: Node): Node {
  const inner = unwrap(node);
  return inner.type === 'await' && inner.children[0] ? unwrap(inner.children[0]) : inner;
}

/** A definition with its decorators. */
export function decorated(definition: Node): Node {
  return definition.parent?.type === 'decorated_definition' ? definition.parent : definition;
}

export function decoratorsOf(definition: Node): Node[] {
  return decorated(definition).children.flatMap(({ type, children }) => (type === 'decorator' ? children : []));
}

/** The function or class that a node is written in; undefined at the top of the module. */
export function ownerOf(node: Node): Node | undefined {
  return ancestor(node, (above) => isDefinition(above) || above.type === 'lambda');
}

export function isInLoop(node: Node): boolean {
  return ancestor(node, ({ type }) => type === 'for_statement') !== undefined;
}

/** The statements of a compound statement's or a clause's own block. */
export function bodyOf(node: Node | undefined): Node[] {
  return childOfType(node, 'block')?.children ?? [];
}

/** The statement that a node is part of. */
export function statementOf(node: Node): Node {
  let statement = node;
  while (statement.parent && !/^(?:block|program)$/.test(statement.parent.type)) statement = statement.parent;
  return statement;
}

/** The expression that a statement consists of. */
export function expressionOf(statement: Node | undefined): Node | undefined {
  return statement?.type === 'expression_statement' && statement.children[0]
    ? unwrap(statement.children[0])
    : undefined;
}

/** `pass`, `...` or a docstring. */
export function isFiller(statement: Node): boolean {
  return statement.type === 'pass_statement' || /^(?:string|ellipsis)$/.test(expressionOf(statement)?.type ?? '');
}

/** The context managers that a `with` statement enters. */
export function managersOf(statement: Node): Node[] {
  return (childOfType(statement, 'with_clause')?.children ?? [])
    .flatMap((item) => item.children.map(unwrap))
    .flatMap((item) => (item.type === 'tuple' ? item.children : [item]))
    .map((item) => (item.type === 'as_pattern' ? unwrap(item.children[0] as Node) : item));
}

/** The call that `node` is the callee of. */
export function callOf(node: Node): Node | undefined {
  return node.parent?.type === 'call' && node.parent.children[0] === node ? node.parent : undefined;
}

/** The attribute that is read from `node`. */
export function attributeOf(node: Node): Node | undefined {
  return node.parent?.type === 'attribute' && node.parent.children[0] === node ? node.parent : undefined;
}

/** The positional arguments of a call, or the bases of a class. */
export function argumentsOf(node: Node | undefined): Node[] {
  const list = node?.type === 'call' ? node.children[1] : childOfType(node, 'argument_list');
  if (list?.type !== 'argument_list') return list ? [list] : [];
  return list.children.filter(({ type }) => type !== 'keyword_argument' && type !== 'dictionary_splat').map(unwrap);
}

export function keywordOf(call: Node | undefined, name: string, source: Source): Node | undefined {
  const keywords = childOfType(call, 'argument_list')?.children.filter(({ type }) => type === 'keyword_argument');
  const value = keywords?.find(({ children }) => source.of(children[0]) === name)?.children[1];
  return value && unwrap(value);
}

/** The identifiers that name a function's parameters. */
export function parametersOf(fn: Node): Node[] {
  const list = childOfType(fn, 'parameters') ?? childOfType(fn, 'lambda_parameters');
  return (list?.children ?? []).flatMap((parameter) => {
    let name: Node | undefined = parameter;
    while (name && name.type !== 'identifier') name = name.children[0];
    return name ?? [];
  });
}

/** The first operator of an operation, with single spaces: `==`, `is not`. */
export function operatorOf({ start, children: [left, right] }: Node, source: Source): string {
  const between = right ? source.text.slice(left?.end, right.start) : source.text.slice(start, left?.start);
  return between
    .replace(/#.*|\\/g, '')
    .trim()
    .replace(/\s+/g, ' ');
}

/** What stands between the quotes of a string that interpolates nothing, with its escapes as written. */
export function stringOf(node: Node | undefined, source: Source): string | undefined {
  if (node?.type === 'concatenated_string') {
    const parts = node.children.map((part) => stringOf(part, source));
    return parts.includes(undefined) ? undefined : parts.join('');
  }
  if (node?.type !== 'string' || node.children.length > 0) return undefined;
  return /^\w*("""|'''|"|')(.*)\1$/s.exec(source.of(node))?.[2];
}

/** A string's text without its prefix and quotes, with interpolations as written. */
export function unquoted(written: string): string {
  return written.replace(/^\w*["']+|["']+$/g, '');
}

export function isLiteral(node: Node): boolean {
  const { type, children } = unwrap(node);
  if (type === 'string') return children.length === 0;
  return SCALARS.has(type) || (HOLDS_LITERALS.has(type) && children.every(isLiteral));
}

/** Every node at or below `root` that passes `test`, outside the functions and classes that it defines. */
export function ownNodes(root: Node, test: (node: Node) => unknown): Node[] {
  const found: Node[] = [];
  walk(root, (node) => {
    if (test(node)) found.push(node);
    return node === root || !(isDefinition(node) || isFunction(node));
  });
  return found;
}

/** What a function returns or yields. */
export function resultsOf(fn: Node): Node[] {
  return ownNodes(fn, ({ type }) => type === 'return_statement' || type === 'yield').flatMap(
    ({ children }) => children,
  );
}
