import type { Block, Definition, TargetId } from '../../worker/facts.js';
import { escapePattern } from '../../worker/title-pattern.js';
import type { Run } from './inheritance.js';
import type { Module } from './module.js';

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
  for (const [index, block] of blocks.entries()) {
    const holdsBlocks = (blocks[index + 1]?.start ?? block.end) < block.end;
    const runs = module.runs.get(block);
    const registered = runs ? confirmByRuns(runs) : confirm(block, module, holdsBlocks);
    if (!registered) continue;
    let parent = linked.at(-1);
    while (parent && parent.block.end <= block.start) parent = parent.parent;

    const suites = runs && suitesPattern(runs, parent);
    const isPattern = (block.titlePattern ?? suites ?? parent?.titlePattern) !== undefined;
    const above = suites ?? parent?.titlePattern ?? escapePattern(parent?.fullName ?? '');
    const own = block.titlePattern ?? escapePattern(block.title);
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

/** What a block really is, given the function that it calls; undefined when that registers nothing. */
function confirm(block: Block, module: Module, holdsBlocks: boolean): Pick<Block, 'kind' | 'skipped'> | undefined {
  if (!block.via) return block;
  const registers = registrarAt(module, block.via.target);
  // `test.describe` and `test.beforeEach` say what they are, whatever `test` is.
  if (registers) return { kind: block.kind === 'test' ? registers.kind : block.kind, skipped: registers.skipped };
  const found = module.resolve(block.via.target);
  if (found.length > 0 && found.every((declared) => !declared.module.facts.testSide)) return undefined;
  if (block.via.presumed) return block;
  // A titled callback full of tests, handed to a function that we cannot see, is a suite.
  return found.length === 0 && holdsBlocks ? { kind: 'suite', skipped: false } : undefined;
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
