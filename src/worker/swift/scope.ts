import type { Range } from '../../shared/ranges.js';
import { type Declaration, isType, isVariable, parametersOf } from './declarations.js';
import { flatten, type Node, split } from './parse.js';
import { isSignature, type Statement } from './statements.js';
import { nameOf } from './syntax.js';

/** A name that a file introduces: a variable, parameter, function or type. */
export interface Binding {
  name: string;
  /** The braces that it belongs to, and the stretch of them in which it can be used. */
  block: Node;
  visible: Range;
  /** What it is given: its initialiser or getter, the sequence that it runs over, and all that is assigned to it. */
  values: Node[][];
  /** Its type annotation. */
  type: Node[];
  /** Absent for a parameter and for what a condition or loop binds. */
  declaration?: Declaration;
}

export function bindingsOf(statement: Statement, declaration: Declaration | undefined): Binding[] {
  const { block, nodes, keyword } = statement;
  if (declaration?.keyword === 'import') return [];
  if (declaration && !isVariable(declaration)) return [hoisted(declaration), ...parameterBindings(declaration)];
  if (isSignature(nodes)) return closureParameters(statement);
  if (!declaration && !/^(?:if|guard|while|for|case)$/.test(keyword)) return [];

  const clauses = split(declaration ? nodes : upTo(nodes, /^(?:\{|else|where)$/), ',');
  const reach = /^(?:if|while|for)$/.test(keyword) ? statement : block;
  return clauses.flatMap((clause, index) => {
    const { names, type, value } = clauseParts(clause, keyword === 'for' || (declaration !== undefined && index > 0));
    // Members and globals can be used above their declaration; `let x = x()` in a function does not mean itself.
    const isHoisted = declaration && (declaration.owner || !block.parent);
    const visible = isHoisted ? block : { start: clause.at(-1)?.end ?? 0, end: reach.end };
    return names.map((name) => ({ name, block, visible, values: value.length > 0 ? [value] : [], type, declaration }));
  });
}

function hoisted(declaration: Declaration): Binding {
  const { name, statement, body } = declaration;
  const values = body && !isType(declaration) ? [[body]] : [];
  return { name, block: statement.block, visible: statement.block, values, type: [], declaration };
}

function parameterBindings(declaration: Declaration): Binding[] {
  const { body } = declaration;
  if (!body || isType(declaration)) return [];
  return parametersOf(declaration).map(({ name, type }) => ({ name, block: body, visible: body, values: [], type }));
}

function closureParameters({ nodes, block }: Statement): Binding[] {
  const header = upTo(nodes, /^(?:->|in|async|throws)$/);
  const listed = header.filter(({ kind }) => kind === 'name').map(nameOf);
  const names = [...listed, ...parametersOf({ header }).map(({ name }) => name)];
  return names.map((name) => ({ name, block, visible: block, values: [], type: [] }));
}

/** Takes `let (a, b): T = value` or `for a in value` apart. A clause that binds nothing has no names. */
function clauseParts(clause: Node[], needsNoKeyword: boolean): { names: string[]; type: Node[]; value: Node[] } {
  const start = clause.findIndex(({ text }) => text === 'let' || text === 'var') + 1;
  const left = upTo(clause.slice(start), /^(?:=|in|\{)$/);
  const pattern = upTo(left, /^:$/);
  const rest = clause.slice(start + left.length);
  const isBound = ({ kind, previous, next, text }: Node): boolean => {
    if (kind !== 'name' || /^(?:for|try|await|case|_)$/.test(text) || [previous?.text, next?.text].includes('.'))
      return false;
    return start > 0 || needsNoKeyword || /^(?:let|var)$/.test(previous?.text ?? '');
  };
  const names = flatten(pattern).filter(isBound).map(nameOf);
  return { names, type: left.slice(pattern.length + 1), value: rest[0]?.text === '{' ? rest : rest.slice(1) };
}

/** The nodes before the first that matches. */
function upTo(nodes: Node[], end: RegExp): Node[] {
  const at = nodes.findIndex(({ text }) => end.test(text));
  return at < 0 ? nodes : nodes.slice(0, at);
}
