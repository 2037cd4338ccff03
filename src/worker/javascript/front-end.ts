import type { Assertion, ExtractOptions, Facts, FrontEnd, RunnerSettings } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import { findExemptions } from '../analysis/exemptions.js';
import { hashLines } from '../analysis/line-hashes.js';
import { inOrder, noTestFacts, type TestFacts } from '../analysis/test-facts.js';
import { loadGrammar } from '../parse/grammar.js';
import { type Node, Source, type Tree } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { blocksOf, findSites, markRegistrars, type Site } from './blocks.js';
import { findChecks } from './checks.js';
import { findCompilerChecks } from './compiler-checks.js';
import { findEffects } from './effects.js';
import { FileText } from './file-text.js';
import { findFlaws, flawOfCheck } from './flaws/flaws.js';
import { checksIn, implicitIn, isPlanned, type Surroundings } from './flaws/surroundings.js';
import { findGates } from './gates.js';
import { maskTemplates } from './glimmer.js';
import { findImplicit, implicitAt, PLAN } from './implicit.js';
import { isTestLibrary, runnerOf, traitsOf } from './libraries.js';
import { findMocks, mockedModules } from './mocks.js';
import { ModuleSummary } from './module-summary.js';
import { grammarsFor, parserFor } from './parse.js';
import { PRUNING } from './pruning.js';
import { Script } from './script.js';
import { selfComparisonOf } from './self-comparison.js';
import { initialiserOf, unwrap } from './syntax.js';
import { findUnregisteredTests } from './unknown-tests.js';
import { recordUses } from './uses.js';

export const javascript: FrontEnd = {
  extensions: ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'gjs', 'gts'],
  prepare: (file) => Promise.all(grammarsFor(file).map((name) => loadGrammar(name, PRUNING))),
  extract,
};

function extract(file: string, text: string, options: ExtractOptions): Facts {
  const tree = parserFor(options)(file, /\.g[jt]s$/i.test(file) ? maskTemplates(text) : text);
  const source = new Source(text);
  const script = new Script(tree.root, source);
  const summary = new ModuleSummary(script);
  const imports = summary.imports();
  const testSide = options.testSide || imports.some(isTestLibrary);
  return {
    language: 'javascript',
    lines: source.lines,
    testSide,
    syntaxErrors: tree.errors.map((error) => source.span(error)),
    imports,
    exports: summary.exports(),
    definitions: script.symbols.definitions,
    targets: script.symbols.targets,
    ...(testSide ? testFactsOf(file, tree, script, summary, options.settings) : noTestFacts()),
  };
}

function testFactsOf(
  file: string,
  tree: Tree,
  script: Script,
  summary: ModuleSummary,
  settings: RunnerSettings = {},
): TestFacts {
  const { sites, known } = findSites(script);
  const gates = findGates(script, sites, known);
  const blocks = blocksOf(sites, script, summary);
  const mocked = mockedModules(script);
  const fileText = new FileText(script, summary, mocked);
  const named = runnerIn(script, sites, summary.imports());
  const runners = named ? [named] : (settings.runners ?? []);
  // A setting of one runner says nothing of a file that imports another.
  const isRequired = settings.requiresAssertions && runners.some((runner) => settings.runners?.includes(runner));
  const traits = { ...traitsOf(runners), ...(isRequired && { countsAssertions: true }) };
  const checks = findChecks(script, known);
  const implicit = findImplicit(script, known, checks, findCompilerChecks(file, script, sites, tree.comments));
  const surroundings = { script, known, runners, traits, checks, implicit };
  const written = checks.map((check) => {
    const assertion = assertionOf(check, script, fileText);
    assertion.selfComparison = selfComparisonOf(check, script);
    assertion.flaw = flawOfCheck(check, surroundings);
    return assertion;
  });
  const flaws = findFlaws(surroundings, sites, blocks);

  const unseen = recordUses(script, summary, sites, known);
  const assertions = [
    ...written,
    ...implicit,
    ...unseen.map((use) => implicitAt(use, script.text(use), script)),
    ...sites.flatMap(({ checksItself, call }): Assertion[] =>
      checksItself ? [{ ...implicitAt(call.node, call.name, script), kind: 'other' }] : [],
    ),
    ...demandedAssertions(surroundings, isRequired),
  ];
  markRegistrars(script, summary, known);
  markProduction(script, summary);
  for (const [definition, node] of summary.definitions()) definition.text = fileText.textOf(unwrap(node));

  return {
    references: script.symbols.references({ blocks, flaws, assertions }),
    blocks,
    assertions: inOrder(assertions),
    mocks: findMocks(script),
    effects: inOrder(findEffects(script, mocked)),
    gates: inOrder(gates),
    flaws: inOrder(flaws),
    exemptions: findExemptions(tree.comments, script.source),
    runner: runners.length === 1 ? (runners[0] as string) : null,
    sharedTeardowns: sites
      .filter(({ kind, call }) => kind === 'teardown' && call.node.parent?.parent === script.root)
      .map(({ call }) => script.source.span(call.node)),
    unrecognised: blocks.length === 0 ? findUnregisteredTests(script, assertions) : undefined,
    lineHashes: hashLines(script.source.text, [...tree.comments, ...importStatements(script)]),
  };
}

/** A test without an assertion that we can see, in a suite that demands one, has one that we cannot see or else fails. */
function demandedAssertions(surroundings: Surroundings, isRequired = false): Assertion[] {
  return [...surroundings.known.testBodies]
    .filter((body) => isRequired || isPlanned(body, surroundings))
    .filter((body) => checksIn(body, surroundings).length + implicitIn(body, surroundings).length === 0)
    .map(({ start }) => implicitAt({ start, end: start + 1 }, PLAN, surroundings.script));
}

/** Around Vitest's `if (import.meta.vitest) {…}`, a file is production code. */
function markProduction(script: Script, summary: ModuleSummary): void {
  const guarded = script.root.children.filter(
    ({ type, children }) => type === 'if_statement' && script.text(children[0]).includes('import.meta.vitest'),
  );
  if (guarded.length === 0) return;
  for (const [definition] of summary.definitions())
    definition.production = !guarded.some((tests) => contains(tests, definition));
}

function runnerIn(script: Script, sites: Site[], imports: string[]): string | null {
  const imported = [...sites.map(({ call }) => call.callee.module), ...imports].map(runnerOf).find(Boolean);
  const globals = new Set(
    script.calls.filter(({ callee }) => callee.from === 'global').map(({ callee }) => callee.written),
  );
  const telling = { Deno: 'deno', vi: 'vitest', jest: 'jest', cy: 'cypress', jasmine: 'jasmine', QUnit: 'qunit' };
  return imported ?? Object.entries(telling).find(([name]) => globals.has(name))?.[1] ?? null;
}

function importStatements(script: Script): Node[] {
  const required = script.nodes('variable_declarator').filter((declarator) => {
    const value = initialiserOf(declarator);
    return value && script.loadedModule(value.type === 'member_expression' ? (value.children[0] ?? value) : value);
  });
  return [...script.nodes('import_statement'), ...required.map((declarator) => declarator.parent ?? declarator)];
}
