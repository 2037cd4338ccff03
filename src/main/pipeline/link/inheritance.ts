/**
 * Decides where the tests of each class run. A test stays one site, in the file where it is written, however many
 * suites inherit or import it; with none, it is no test.
 */

import { groupBy } from '../../../shared/collections.js';
import type { Block, TestClass } from '../../../shared/facts.js';
import { ClassGraph } from './class-graph.js';
import type { Declared, LinkedClass, Module, Run } from './module.js';
import { within } from './reach.js';

type Suite = Run & { kind: 'case' | 'named' };

/** Fills in `runs`, `hosts` and `relatives` of each module. The runner loads the `roots`. */
export function linkInheritance(modules: Module[], roots: Module[]): void {
  const withClasses = modules.filter(({ facts }) => facts.classes);
  const graph = new ClassGraph(withClasses);
  const imports = roots
    .filter(({ facts }) => facts.collectsImports)
    .flatMap((host) => importedBy(host).map((declared) => ({ host, declared })));
  const importers = groupBy(imports, ({ declared }) => graph.classOf(declared) ?? declared);
  const importersOf = (item: LinkedClass | Declared): Module[] => (importers.get(item) ?? []).map(({ host }) => host);
  const isRoot = new Set(roots);

  const runs = new Map<TestClass['tests'][number], Run[]>();
  const suites = graph.all.flatMap((cls) => {
    return suiteOf(cls, [...(isRoot.has(cls.module) ? [cls.module] : []), ...importersOf(cls)], graph) ?? [];
  });
  for (const suite of suites) {
    const hidden = new Set<string>();
    for (const { module, facts } of suite.lineage) {
      for (const test of facts.tests) {
        if (hidden.has(blockAt(module, test.start).title) || (test.only ?? suite.kind) !== suite.kind) continue;
        const run = { ...suite, skipped: suite.skipped || test.skipped, cases: product([suite.cases, test.cases]) };
        if (!runs.get(test)?.push(run)) runs.set(test, [run]);
      }
      for (const name of facts.members) hidden.add(name);
    }
  }

  const inherited = new Set(suites.flatMap(({ lineage }) => lineage.map(({ facts }) => facts)));
  for (const module of withClasses) {
    const decided = module.facts.classes?.filter((cls) => !cls.isAbstract || inherited.has(cls)) ?? [];
    for (const test of decided.flatMap(({ tests }) => tests)) {
      module.runs.set(blockAt(module, test.start), runs.get(test) ?? []);
    }
    linkFunctions(module, isRoot.has(module), importersOf);
  }
  for (const { lineage } of suites) shareMembers(lineage);
  for (const module of withClasses) {
    const hosts = [...module.runs.values()].flat().flatMap((run) => run.hosts);
    module.hosts = [...new Set(hosts)].filter((host) => host !== module);
    module.forgetResolved();
  }
}

/** The test-side definitions of other files that a module has under their own names. */
export function importedBy(host: Module): Declared[] {
  const starred = (module: Module): Module[] => module.starred.filter(({ facts }) => facts.testSide);
  const found = host
    .closure(starred)
    .flatMap((module) =>
      module.facts.exports.flatMap(({ name, target }) =>
        module.resolve(target).filter(({ definition }) => definition.name === name),
      ),
    );
  return [...new Set(found)].filter(({ module }) => module !== host && module.facts.testSide);
}

function suiteOf(cls: LinkedClass, hosts: Module[], graph: ClassGraph): Suite | undefined {
  const { runs, title } = cls.facts;
  const lineage = graph.lineageOf(cls);
  const enabled = lineage.find(({ facts }) => facts.enabled !== undefined)?.facts.enabled;
  if (hosts.length === 0 || runs === 'never' || enabled === false) return undefined;

  const bases = lineage.map((each) => graph.basesOf(each));
  const isNamed =
    (runs === 'named' || enabled) &&
    hosts.some(({ facts }) => facts.collectsImports) &&
    !lineage.some(({ facts }) => facts.hasConstructor);
  const isPresumed = !isNamed && runs !== 'case' && bases.some(({ hasUnknown }) => hasUnknown);
  const isCase = runs === 'always' || isPresumed || bases.some(({ hasCase }) => hasCase);
  if (!isCase && !isNamed) return undefined;

  // A class's number of cases already includes its bases in the same file.
  const nearest = [...groupBy(lineage, ({ module }) => module).values()].flatMap((classes) => classes.slice(0, 1));
  return {
    kind: isCase ? 'case' : 'named',
    suite: title,
    lineage,
    hosts,
    skipped: cls.facts.skipped !== undefined || lineage.some(({ facts }) => facts.skipped === 'inherited'),
    cases: product(nearest.map(({ facts }) => facts.cases)),
  };
}

/** A test outside any class runs where it is written if the runner loads that file, and in each file that imports it. */
function linkFunctions(module: Module, isRoot: boolean, importersOf: (declared: Declared) => Module[]): void {
  const tests = module.facts.blocks.filter((block) => block.kind === 'test' && !module.runs.has(block));
  const definitions = groupBy(module.declared, ({ definition }) => definition.start);
  for (const block of tests) {
    const hosts = (definitions.get(block.start) ?? []).flatMap(importersOf);
    const { skipped, cases, via } = block;
    if (hosts.length > 0) {
      module.runs.set(block, [
        { suite: '', lineage: [], hosts: isRoot && !via ? [module, ...hosts] : hosts, skipped, cases },
      ]);
    } else if (!isRoot) module.runs.set(block, []);
  }
}

/** Code in a class may use a member that only another class of the same suite defines, or overrides. */
function shareMembers(lineage: LinkedClass[]): void {
  for (const module of new Set(lineage.map((each) => each.module))) {
    for (const other of lineage) if (other.module !== module) module.relatives.add(other);
  }
}

function blockAt({ facts }: Module, start: number): Block {
  return within(facts.blocks, { start, end: start + 1 }).at(-1) as Block;
}

function product(counts: (number | null)[]): number | null {
  return counts.reduce((total, count) => (total === null || count === null ? null : total * count), 1);
}
