import type { Block } from '../facts.js';
import type { Roles } from './collection.js';
import { type Declaration, modifier } from './declarations.js';
import { argumentsOf, bare, callAt, nameOf, numberOf } from './expressions.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node, spelling, split } from './syntax.js';

/** `skipped` holds the tests and suites that never run. */
export function blocksOf(roles: Roles, skipped: Set<Declaration>, file: SwiftFile): Block[] {
  return [...roles].map(([declaration, kind]) => ({
    start: declaration.start,
    end: declaration.end,
    line: declaration.title.line,
    endLine: declaration.endLine,
    kind,
    title: declaration.name,
    cases: casesOf(declaration, file),
    skipped: skipped.has(declaration),
    focused: false,
    empty: kind === 'test' && isEmpty(declaration),
  }));
}

export function isEmpty({ body }: Declaration): boolean {
  return !flatten(body?.children ?? []).some(callAt);
}

/** Two collections after `arguments:` are run in every combination. */
function casesOf(declaration: Declaration, file: SwiftFile): number | null {
  const list = modifier(declaration, '@Test')?.next;
  const args = argumentsOf(list?.text === '(' ? list : undefined);
  const first = args.findIndex(({ label }) => label === 'arguments');
  return first < 0
    ? 1
    : combined(
        args.slice(first).map(({ value }) => sizeOf(value, file)),
        (a, b) => a * b,
      );
}

function combined(sizes: (number | null)[], combine: (a: number, b: number) => number): number | null {
  return sizes.length > 0 && sizes.every((size) => size !== null) ? sizes.reduce((a, b) => combine(a, b)) : null;
}

function sizeOf(collection: Node[], file: SwiftFile): number | null {
  const [uncast = []] = split(collection, 'as');
  const zipped = uncast.length === 2 && uncast[0]?.text === 'zip' ? argumentsOf(uncast[1]) : undefined;
  if (zipped)
    return combined(
      zipped.map(({ value }) => sizeOf(value, file)),
      Math.min,
    );

  const nodes = file.valueOf(uncast[0]?.text === 'Self' ? uncast.slice(2) : uncast);
  const [first, operator, last] = bare(nodes);
  if (nodes.length === 1 && first?.text === '[') {
    return spelling(first.children) === ':' ? 0 : split(first.children, ',').length;
  }
  if (nodes.length !== 3 || !first || !last) return null;
  if (last.text === 'allCases') return enumSize(nameOf(first), file);
  const [low, high] = [numberOf([first]), numberOf([last])];
  if (low === undefined || high === undefined || !/^\.\.[.<]$/.test(operator?.text ?? '')) return null;
  return Math.max(high - low + Number(operator?.text === '...'), 0);
}

function enumSize(name: string, file: SwiftFile): number | null {
  const type = file.type(name);
  if (type?.keyword !== 'enum' || file.members(type.path, 'allCases').length > 0) return null;
  const cases = file.statementsIn(type.body).filter(({ keyword }) => keyword === 'case');
  if (cases.some(({ directives }) => directives.length > 0)) return null;
  return cases.reduce((sum, { nodes }) => sum + split(nodes, ',').length, 0);
}
