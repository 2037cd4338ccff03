import type { Facts } from '../../worker/facts.js';
import type { Module } from './module.js';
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
    helpers: module.support.slice(1).map(({ path }) => path),
  };
}
