import type { Block } from '../../../shared/facts.js';
import { escapePattern, withLooseTitle } from '../../../shared/title-pattern.js';
import type { Run } from './inheritance.js';
import type { Module } from './module.js';
import { confirm, type Registered } from './registration.js';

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
