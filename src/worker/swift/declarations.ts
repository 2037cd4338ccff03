import type { Span } from '../../shared/facts.js';
import { type Node, spanOf, split } from './parse.js';
import { MODIFIER, type Statement } from './statements.js';
import { nameOf } from './syntax.js';

/** Its span takes in its attributes. */
export interface Declaration extends Span {
  keyword: string;
  /** As written after the keyword: `Outer.Inner` for an extension. `init`, `deinit` and `subscript` are their own. */
  name: string;
  /** The name with those of the types around it. A type and its extensions share it. */
  path: string;
  /** The keyword and the name. */
  title: Span;
  /** Modifiers and attributes, without their arguments. */
  modifiers: Node[];
  /** What follows the name, up to the body. */
  header: Node[];
  /** Absent for a variable, whose braces are part of its header, and for a protocol's requirement. */
  body: Node | undefined;
  /** The type or extension that it is a member of. */
  owner: Declaration | undefined;
  statement: Statement;
}

const TYPE = /^(?:class|struct|enum|actor|protocol|extension)$/;
const NAMED = /^(?:func|let|var|typealias|import)$/;
const NAMELESS = /^(?:init|deinit|subscript)$/;

export function declarationOf(statement: Statement, around: Declaration | undefined): Declaration | undefined {
  const { nodes } = statement;
  const at = nodes.findIndex((node) => !isModifier(node));
  const keyword = nodes[at]?.text ?? '';
  const isNamed =
    (TYPE.test(keyword) || NAMED.test(keyword)) && /^(?:name|operator|group)$/.test(nodes[at + 1]?.kind ?? '');
  if (!isNamed && !NAMELESS.test(keyword)) return undefined;
  // `actor` is also a fine name for a variable.
  if (TYPE.test(keyword) && nodes[at + 1]?.kind !== 'name') return undefined;

  let end = at + (isNamed ? 2 : 1);
  while (keyword === 'extension' && nodes[end]?.text === '.') end += 2;
  const name = isNamed
    ? nodes
        .slice(at + 1, end)
        .map(nameOf)
        .join('')
    : keyword;
  const body = /^(?:let|var)$/.test(keyword) ? undefined : nodes.slice(end).find(({ text }) => text === '{');
  const owner = around && isType(around) ? around : undefined;
  return {
    ...spanOf(nodes),
    keyword,
    name,
    path: owner ? `${owner.path}.${name}` : name,
    title: spanOf(nodes.slice(at, end)),
    modifiers: nodes.slice(0, at).filter(({ kind }) => kind === 'name'),
    header: nodes.slice(end, body && nodes.indexOf(body)),
    body,
    owner,
    statement,
  };
}

function isModifier({ kind, text, previous, next }: Node): boolean {
  if (text === 'class') return /^(?:func|var|let|subscript)$/.test(next?.text ?? '') || MODIFIER.test(next?.text ?? '');
  const isArguments = /^[(<]$/.test(text) && previous !== undefined && MODIFIER.test(previous.text);
  return MODIFIER.test(text) || kind === 'directive' || isArguments;
}

export function isType({ keyword }: Declaration): boolean {
  return TYPE.test(keyword);
}

export function isVariable({ keyword }: Declaration): boolean {
  return keyword === 'let' || keyword === 'var';
}

/** The first of its modifiers and attributes that is one of `names`. */
export function modifier({ modifiers }: Declaration, ...names: string[]): Node | undefined {
  return modifiers.find(({ text }) => names.includes(text));
}

/** No other file can name it. */
export function isPrivate(declaration: Declaration): boolean {
  const access = modifier(declaration, 'private', 'fileprivate');
  // `private(set)` hides only the setter.
  if (access && access.next?.text !== '(') return true;
  return declaration.owner !== undefined && isPrivate(declaration.owner);
}

/** The superclass and protocols of a type, without their modules. */
export function inherited({ header }: Declaration): string[] {
  const [clause = []] = split(header, 'where');
  const colon = clause.findIndex(({ text }) => text === ':');
  if (colon < 0 || header[0]?.text === 'where') return [];
  return split(clause.slice(colon + 1), ',').map((type) => type.findLast(({ kind }) => kind === 'name')?.text ?? '');
}

/** The module that an import names, which comes second in `import struct Foundation.URL`. */
export function importedBy({ keyword, name, header: [next] }: Declaration): string | undefined {
  if (keyword !== 'import') return undefined;
  return next?.kind === 'name' ? next.text : name;
}

interface Parameter {
  label: string;
  name: string;
  type: Node[];
}

export function parametersOf({ header }: Pick<Declaration, 'header'>): Parameter[] {
  const list = header.find(({ text }) => text === '(');
  return split(list?.children ?? [], ',').map((nodes) => {
    const [names = [], type = []] = split(nodes, ':');
    const [label = '', name = label] = names.filter(({ text }) => !text.startsWith('@')).map(nameOf);
    return { label, name, type };
  });
}
