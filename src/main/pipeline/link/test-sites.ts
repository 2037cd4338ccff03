/** Confirms which blocks are tests and suites, and gives each what it inherits from those around it. */
import type { Block, Definition, Span, TargetId } from '../../../shared/facts.js';
import { contains, touching } from '../../../shared/ranges.js';
import { escapePattern, withLooseTitle } from '../../../shared/title-pattern.js';
import { type Declared, isProduction, type Module, type Run } from './module.js';
import { helpersOf, reachedFrom, within } from './reach.js';

/** A block that is confirmed, with all that it inherits from the blocks around it. */
export interface LinkedBlock {
  block: Block;
  kind: Block['kind'];
  parent: LinkedBlock | undefined;
  name: string;
  fullName: string;
  /** A regular expression for `fullName` at run time; absent when that is exact. */
  titlePattern?: string;
  skipped: boolean;
  cases: number | null;
}

export function linkBlocks(module: Module): LinkedBlock[] {
  const linked: LinkedBlock[] = [];
  const { blocks, titleSeparator = ' ' } = module.facts;
  for (const block of blocks) {
    let parent = linked.at(-1);
    while (parent && parent.block.end <= block.start) parent = parent.parent;
    const runs = module.runs.get(block);
    const registered: Registered | undefined = runs ? confirmByRuns(runs) : confirm(block, module, parent);
    if (!registered) continue;

    const { titlePattern } = registered.retitles ? withLooseTitle(block) : block;
    const suites = runs && suitesPattern(runs, parent);
    const isPattern = (titlePattern ?? suites ?? parent?.titlePattern) !== undefined;
    const above = suites ?? parent?.titlePattern ?? escapePattern(parent?.fullName ?? '');
    const own = titlePattern ?? escapePattern(block.title);
    linked.push({
      block,
      kind: registered.kind,
      parent,
      name: block.title,
      fullName: joined(titleSeparator, parent?.fullName, block.title),
      titlePattern: isPattern ? joined(escapePattern(titleSeparator), above, own) : undefined,
      skipped: (!runs && block.skipped) || registered.skipped || (parent?.skipped ?? false),
      cases: runs ? sumOfCases(runs) : casesOf(block, parent),
    });
  }
  return linked;
}

function confirmByRuns(runs: Run[]): Pick<Block, 'kind' | 'skipped'> | undefined {
  return runs.length > 0 ? { kind: 'test', skipped: runs.every(({ skipped }) => skipped) } : undefined;
}

/** A runner reports an inherited test under the name of each class that it ran in. */
function suitesPattern(runs: Run[], parent: LinkedBlock | undefined): string | undefined {
  const titles = [...new Set(runs.map(({ suite }) => suite))].sort();
  if (titles.every((title) => title === (parent?.fullName ?? ''))) return undefined;
  return `(?:${titles.map(escapePattern).join('|')})`;
}

function sumOfCases(runs: Run[]): number | null {
  return runs.reduce<number | null>((sum, { cases }) => (sum === null || cases === null ? null : sum + cases), 0);
}

function joined(separator: string, ...titles: (string | undefined)[]): string {
  return titles.filter(Boolean).join(separator);
}

function casesOf({ cases }: Block, parent: LinkedBlock | undefined): number | null {
  if (!parent) return cases;
  // A project's own suite function may run its callback any number of times.
  const isWrapped = parent.block.via?.presumed === false;
  return cases === null || parent.cases === null || isWrapped ? null : cases * parent.cases;
}

export type Registered = Pick<Block, 'kind' | 'skipped'> & { retitles?: boolean };

/** What a block really is, given the function that it calls; undefined when that registers nothing that we can see. */
export function confirm(block: Block, module: Module, parent: LinkedBlock | undefined): Registered | undefined {
  const { via } = block;
  if (!via) return block;
  const registers = registrarAt(module, via.target);
  // `test.describe` and `test.beforeEach` say what they are, whatever `test` is.
  if (registers) return { ...registers, kind: block.kind === 'test' ? registers.kind : block.kind };
  const found = module.resolve(via.target);
  const inProduction = found.length > 0 && found.every(isProduction);
  // A C# attribute that derives from no other is no test attribute, whatever its name. Only Fixie goes by names.
  const isMark =
    found.length > 0 && module.facts.runner !== 'fixie' && found.every(({ definition }) => definition.kind === 'data');
  if (via.presumed && !inProduction && !isMark) return block;
  if (parent && parent.kind !== 'suite') return undefined;

  // A titled callback full of tests is a suite, whoever it is handed to.
  const isSuite = (via.resembles || found.length === 0) && holdsBlocks(block, module);
  if (isSuite) return { kind: 'suite', skipped: false, retitles: true };
  // The function may judge what the callback returns, so only a callback that asserts is known to be a whole test.
  const isTest = inProduction ? via.resembles === 'name' : via.resembles !== undefined && !registersTests(found);
  return isTest && asserts(block, module) ? { kind: block.kind, skipped: false, retitles: true } : undefined;
}

function holdsBlocks(block: Block, module: Module): boolean {
  const isBlock = ({ via }: Block): boolean =>
    via?.presumed !== false ||
    registrarAt(module, via.target) !== undefined ||
    (via.resembles !== undefined && (via.resembles === 'name' || block.via?.resembles !== 'name'));
  return within(module.facts.blocks, block).some((inner) => inner !== block && isBlock(inner));
}

/** A helper that registers tests from the data that it is given has their sites. */
function registersTests(found: Declared[]): boolean {
  return reachedFrom(found).some(({ module, definition }) =>
    within(module.facts.blocks, definition).some(({ kind, via }) => kind === 'test' && via?.presumed !== false),
  );
}

function asserts(block: Block, module: Module): boolean {
  const hasLive = ({ facts }: Module, range: Span): boolean =>
    within(facts.assertions, range).some(({ flaw }) => !flaw) &&
    within(facts.flaws, range).every(({ disables }) => disables === 'nothing');
  // From after the function's name: a home-made runner throws and exits by itself.
  const callback = { ...block, start: block.start + 1 };
  return hasLive(module, block) || helpersOf(module, callback).some((each) => hasLive(each.module, each.definition));
}

/** The calls that look like tests, in a file where `linked` are the blocks that were confirmed, and that are not among them. */
export function unknownTests(module: Module, linked: LinkedBlock[]): Block[] {
  const confirmed = new Set(linked.map(({ block }) => block));
  const tests = linked.filter(({ kind }) => kind === 'test').map(({ block }) => block);
  const testFunctions = new Set(tests.map(({ via }) => via?.target));
  const covered = linked.filter(({ kind, skipped }) => kind !== 'suite' || skipped).map(({ block }) => block);
  return module.facts.blocks.filter((block) => {
    const { via } = block;
    if (!via?.resembles || block.skipped || confirmed.has(block)) return false;
    if (touching(covered, block).some((outer) => contains(outer, block))) return false;
    if (testFunctions.has(via.target)) return true;
    const found = module.resolve(via.target);
    if (found.some(isProduction)) return via.resembles === 'name' && tests.length === 0;
    if (registersTests(found)) return false;
    if (via.resembles === 'name') return true;
    // A function of the project that is not named like a test function sets something up, as `withServer` does.
    return found.length === 0 && (via.resembles === 'title' || tests.length === 0);
  });
}

function registrarAt(module: Module, target: TargetId, seen = new Set<Definition>()): Definition['registers'] {
  for (const { module: home, definition } of module.resolve(target)) {
    if (definition.registers) return definition.registers;
    if (definition.extends === undefined || seen.has(definition)) continue;
    const registers = registrarAt(home, definition.extends, seen.add(definition));
    if (registers) return registers;
  }
  return undefined;
}
