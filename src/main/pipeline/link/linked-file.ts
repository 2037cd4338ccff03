import type { Facts } from '../../../shared/facts.js';
import type { Module } from './module.js';
import { reachedFrom, usedIn } from './reach.js';
import { type SiblingSource, siblingSource, type Unparsed } from './sibling-source.js';
import { type LinkedBlock, linkBlocks } from './test-sites.js';

export interface LinkedFile {
  path: string;
  facts: Facts;
  module: Module;
  /** Tests, suites and hooks, in source order. */
  blocks: LinkedBlock[];
  tests: LinkedBlock[];
  source: SiblingSource | null;
  /** The other test-side modules that it depends on. */
  helpers: string[];
}

export function linkFile(module: Module, namesake: Module | Unparsed | undefined): LinkedFile {
  const blocks = linkBlocks(module);
  return {
    path: module.path,
    facts: module.facts,
    module,
    blocks,
    tests: blocks.filter(({ kind }) => kind === 'test'),
    source: siblingSource(module, namesake),
    helpers: helpersOf(module),
  };
}

/** Of the files that it can use without an import, only those that it does use. */
function helpersOf(module: Module): string[] {
  const whole = { start: 0, end: Number.POSITIVE_INFINITY };
  const reached = module.companions ? reachedFrom(usedIn(module, whole)).map((declared) => declared.module) : [];
  const relatives = [...module.runs.values()].flat().flatMap(({ lineage }) => lineage.map((cls) => cls.module));
  return [...new Set([...module.support, ...reached, ...module.hosts, ...relatives])].slice(1).map(({ path }) => path);
}
