/** A test file with its tests, its helpers and the source that it is about. */
import type { Facts } from '../../../shared/facts.js';
import { type Declared, isProduction, Module } from './module.js';
import { namedIn, reachedFrom, usedIn } from './reach.js';
import { type LinkedBlock, linkBlocks } from './test-sites.js';

const WHOLE_FILE = { start: 0, end: Number.POSITIVE_INFINITY };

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

/** The test-side files that a module depends on. Those that need no import count only if the module uses them. */
function helpersOf(module: Module): string[] {
  const reached = module.companions ? reachedFrom(usedIn(module, WHOLE_FILE)).map((declared) => declared.module) : [];
  const relatives = [...module.runs.values()].flat().flatMap(({ lineage }) => lineage.map((cls) => cls.module));
  return [...new Set([...module.support, ...reached, ...module.hosts, ...relatives])].slice(1).map(({ path }) => path);
}

export interface SiblingSource {
  path: string;
  /** For a barrel, the lines of the modules that it re-exports. */
  lines: number;
  files: number;
  /** Everything that the test takes from production code is literal data. */
  isData: boolean;
}

/** A source in a language that is not parsed, such as a Svelte component. */
export interface Unparsed {
  path: string;
  lines: number;
}

/** The module under test: the one that the test is named after, or else the one whose exports it uses most. */
export function siblingSource(test: Module, namesake: Module | Unparsed | undefined): SiblingSource | null {
  if (namesake && !(namesake instanceof Module)) return { ...namesake, files: 1, isData: false };
  const used = productionUses(test);
  const source = namesake ?? mostUsed(used) ?? [...test.imports.values()].find(({ facts }) => !facts.testSide);
  if (!source) return null;

  const behind = source
    .closure((module) => (module.isBarrel ? module.reExported : []))
    .filter(({ isBarrel }) => !isBarrel);
  const modules = behind.length > 0 ? behind : [source];
  const isBehind = new Set(modules);
  return {
    path: source.path,
    lines: modules.reduce((sum, { facts }) => sum + facts.lines, 0),
    files: modules.length,
    isData: used.some(({ module }) => isBehind.has(module)) && used.every(isData) && !callsImports(test),
  };
}

function productionUses(test: Module): Declared[] {
  return namedIn(test, WHOLE_FILE).filter(isProduction);
}

function isData({ definition }: Declared): boolean {
  return definition.kind === 'data';
}

/** A function that the linker could not follow may be what the test is about. */
function callsImports(test: Module): boolean {
  const { references, targets } = test.facts;
  return references.some(({ target: id, called }) => {
    const target = targets[id];
    const isOurs = target?.kind === 'import' && /^(?:\.|[@~]\/|[$#])/.test(target.specifier);
    return called && isOurs && test.resolve(id).length === 0;
  });
}

function mostUsed(used: Declared[]): Module | undefined {
  const code = used.filter((declared) => !isData(declared));
  const counts = new Map<Module, number>();
  for (const { module } of code.length > 0 ? code : used) counts.set(module, (counts.get(module) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
