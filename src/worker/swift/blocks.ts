import type { Block, TargetId } from '../../shared/facts.js';
import { escapePattern } from '../../shared/title-pattern.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import { type Declaration, modifier, parametersOf } from './declarations.js';
import { type Example, functionAround } from './examples.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node, spanOf, spelling, split } from './parse.js';
import type { Guarded } from './skips.js';
import { argumentsOf, bare, callAt, nameOf, numberOf, stringOf } from './syntax.js';
import type { Roles } from './tests.js';

/** `skipped` holds the tests and suites that never run. */
export function blocksOf(roles: Roles, skipped: Set<Guarded>, file: SwiftFile): Block[] {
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

export function exampleBlock(example: Example, skipped: Set<Guarded>, file: SwiftFile, table: SymbolTable): Block {
  const { kind, call, body, focused, isDoubtful } = example;
  const acts = (node: Node) => callAt(node) !== undefined || node.text === '=';
  return {
    kind,
    cases: runsOf(example, file),
    skipped: example.skipped || skipped.has(example),
    focused,
    empty: kind === 'test' && body !== undefined && !flatten(body.children).some(acts),
    via: isDoubtful ? { target: registrarOf(example, file, table), presumed: false } : undefined,
    ...(kind === 'test' || kind === 'suite' ? titleOf(call.args[0]?.value ?? [], file) : { title: '' }),
    ...spanOf([example]),
  };
}

function registrarOf({ call }: Example, file: SwiftFile, table: SymbolTable): TargetId {
  const declaration = file.lookUp(call.node)[0]?.declaration;
  const own = table.targets.findIndex((_, id) => declaration && table.definitionOf(id)?.start === declaration.start);
  return own >= 0 ? own : table.target({ kind: 'global', name: call.name });
}

function titleOf(written: Node[], file: SwiftFile): Pick<Block, 'title' | 'titlePattern'> {
  const [first, ...rest] = file.valueOf(written);
  const text = rest.length === 0 ? stringOf(first) : undefined;
  if (text === undefined) {
    return { title: written.length > 0 ? file.source.quote(spanOf(written)) : '', titlePattern: '.*' };
  }
  const title = text.replace(/\\(["'\\])/g, '$1');
  if (first?.children.length === 0) return { title };
  return { title, titlePattern: `${escapePattern(title.split(/\\#*\(/)[0] ?? '')}.*` };
}

/** How often an example is registered for each run of the group around it. */
function runsOf({ call, parent }: Example, file: SwiftFile): number | null {
  // Shared examples and behaviours run once for each `itBehavesLike`, and a helper's for each call.
  if (call.name === 'sharedExamples') return null;
  const holder = functionAround(call.node, file);
  const isInHelper = holder !== undefined && (!parent || holder.start > parent.start);
  if (isInHelper && (!/^(?:spec$|test)/.test(holder.name) || parametersOf(holder).length > 0)) return null;

  const limit = isInHelper ? holder.start : (parent?.start ?? -1);
  const between = file
    .statementsAround(call.node)
    .filter(({ start, end }) => start > limit && start < call.start && end > call.end);
  return combined([1, ...between.map(({ nodes }) => turnsOf(nodes, file))], (a, b) => a * b);
}

function turnsOf(nodes: Node[], file: SwiftFile): number | null {
  const keyword = nodes[0]?.text ?? '';
  if (/^(?:if|do|switch|guard)$/.test(keyword)) return 1;
  if (keyword === 'for') return sizeOf(nodes.slice(nodes.findIndex(({ text }) => text === 'in') + 1, -1), file);
  return nodes.at(-2)?.text === 'forEach' ? sizeOf(nodes.slice(0, -3), file) : null;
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
