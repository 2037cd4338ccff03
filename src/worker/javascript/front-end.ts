import { findExemptions } from '../exemptions.js';
import type { ExtractOptions, Facts, FrontEnd } from '../facts.js';
import { loadGrammar } from '../grammar.js';
import { hashLines } from '../line-hashes.js';
import { inOrder, noTestFacts, type TestFacts } from '../test-facts.js';
import { type Node, Source, type Tree } from '../tree.js';
import { assertionOf } from './assertions.js';
import { blocksOf, findSites, markRegistrars, type Site } from './blocks.js';
import { findChecks } from './checks.js';
import { findCompilerChecks } from './compiler-checks.js';
import { findEffects } from './effects.js';
import { FileText } from './file-text.js';
import { findFlaws, flawOfCheck } from './flaws/flaws.js';
import { findGates } from './gates.js';
import { findImplicit, implicitAt } from './implicit.js';
import { isTestLibrary, runnerOf } from './libraries.js';
import { findMocks, mockedModules } from './mocks.js';
import { ModuleSummary } from './module-summary.js';
import { grammarsFor, parserFor } from './parse.js';
import { PRUNING } from './pruning.js';
import { Script } from './script.js';
import { selfComparisonOf } from './self-comparison.js';
import { initialiserOf, unwrap } from './syntax.js';
import { recordUses } from './uses.js';

export const javascript: FrontEnd = {
  extensions: ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts'],
  prepare: (file) => Promise.all(grammarsFor(file).map((name) => loadGrammar(name, PRUNING))),
  extract,
};

function extract(file: string, text: string, options: ExtractOptions): Facts {
  const tree = parserFor(options)(file, text);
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
    ...(testSide ? testFactsOf(file, tree, script, summary, imports) : noTestFacts()),
  };
}

function testFactsOf(file: string, tree: Tree, script: Script, summary: ModuleSummary, imports: string[]): TestFacts {
  const { sites, known } = findSites(script);
  const gates = findGates(script, sites, known);
  const blocks = blocksOf(sites, script, summary);
  const mocked = mockedModules(script);
  const fileText = new FileText(script, summary, mocked);
  const runner = runnerIn(script, sites, imports);
  const checks = findChecks(script, known);
  const implicit = findImplicit(script, known, checks, findCompilerChecks(file, script, sites, tree.comments));
  const surroundings = { script, known, runner, checks, implicit };
  const written = checks.map((check) => {
    const assertion = assertionOf(check, script, fileText);
    assertion.selfComparison = selfComparisonOf(check, script);
    assertion.flaw = flawOfCheck(check, surroundings);
    return assertion;
  });
  const flaws = findFlaws(surroundings, sites, blocks);

  const unseen = recordUses(script, summary, sites, known);
  const assertions = [...written, ...implicit, ...unseen.map((use) => implicitAt(use, script.text(use), script))];
  markRegistrars(script, summary, known);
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
    runner,
    lineHashes: hashLines(script.source.text, [...tree.comments, ...importStatements(script)]),
  };
}

function runnerIn(script: Script, sites: Site[], imports: string[]): string | null {
  const imported = [...sites.map(({ call }) => call.callee.module), ...imports].map(runnerOf).find(Boolean);
  const globals = new Set(
    script.calls.filter(({ callee }) => callee.from === 'global').map(({ callee }) => callee.written),
  );
  const telling = { Deno: 'deno', vi: 'vitest', jest: 'jest', cy: 'cypress', jasmine: 'jasmine' };
  return imported ?? Object.entries(telling).find(([name]) => globals.has(name))?.[1] ?? null;
}

function importStatements(script: Script): Node[] {
  const required = script.nodes('variable_declarator').filter((declarator) => {
    const value = initialiserOf(declarator);
    return value && script.loadedModule(value.type === 'member_expression' ? (value.children[0] ?? value) : value);
  });
  return [...script.nodes('import_statement'), ...required.map((declarator) => declarator.parent ?? declarator)];
}
