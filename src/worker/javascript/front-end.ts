import type { Assertion, ExtractOptions, RunnerSettings } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import { implicitCheck } from '../analysis/checks.js';
import { checksIn } from '../flaws/context.js';
import type { FrontEnd, ParsedFile, Tests } from '../front-end.js';
import { loadGrammar } from '../parse/grammar.js';
import type { Node, Source, Tree } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { findChecks } from './checks.js';
import { findCompilerChecks } from './compiler-checks.js';
import { ModuleSummary } from './definitions.js';
import { findEffects } from './effects.js';
import { Script } from './file.js';
import { FileText } from './file-text.js';
import { checkOf, findLibraryFlaws, guardsOf, isPlanned, type TestFile } from './guards.js';
import { findImplicit, implicitAt, PLAN } from './implicit.js';
import { isTestLibrary, runnerOf, traitsOf } from './libraries.js';
import { findMocks, mockedModules } from './mocks.js';
import { grammarsFor, parserFor } from './parse.js';
import { PRUNING } from './pruning.js';
import { findUses } from './reach.js';
import { recordUses } from './references.js';
import { findGates } from './skips.js';
import { stubbingOf } from './stubs.js';
import { bodyOf, initialiserOf, unwrap } from './syntax.js';
import { blocksOf, findSites, markRegistrars, type Site } from './tests.js';
import { findUnregisteredTests } from './unrecognised.js';
import { viewOf } from './view.js';

export const javascript: FrontEnd = {
  language: 'javascript',
  extensions: ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'gjs', 'gts'],
  prepare: (file) => Promise.all(grammarsFor(file).map((name) => loadGrammar(name, PRUNING))),
  read,
};

/** The implicit assertions that fail by throwing where they stand. */
const THROWN = /^(?:throw|fail|unreachable|(?:get|find)\w+)$/;

function read(file: string, source: Source, options: ExtractOptions): ParsedFile {
  const tree = parserFor(options)(file, /\.g[jt]s$/i.test(file) ? maskTemplates(source.text) : source.text);
  const script = new Script(tree.root, source);
  const summary = new ModuleSummary(script);
  const [imports, exports] = [summary.imports(), summary.exports()];
  return {
    ...tree,
    symbols: script.symbols,
    imports,
    exports: () => exports,
    looksLikeTests: () => imports.some(isTestLibrary),
    readTests: () => readTests(file, tree, script, summary, options.settings),
    skim: () =>
      findSites(script).sites.some((site) => site.kind === 'test' && !site.imported) && importStatements(script),
  };
}

function readTests(
  file: string,
  tree: Tree,
  script: Script,
  summary: ModuleSummary,
  settings: RunnerSettings = {},
): Tests {
  const { sites, registry } = findSites(script);
  const gates = findGates(script, sites, registry);
  const blocks = blocksOf(sites, script, summary);
  const mocked = mockedModules(script);
  const fileText = new FileText(script, summary, mocked);
  const named = runnerIn(script, sites, summary.imports());
  const runners = named ? [named] : (settings.runners ?? []);
  // A setting of one runner says nothing of a file that imports another.
  const isRequired = settings.requiresAssertions && runners.some((runner) => settings.runners?.includes(runner));
  const traits = { ...traitsOf(runners), ...(isRequired && { countsAssertions: true }) };
  const written = findChecks(script, registry);
  const implicit = findImplicit(script, registry, written, findCompilerChecks(file, script, sites, tree.comments));
  const view = viewOf(script);
  const checks = [
    ...written.map((call) =>
      checkOf(call, assertionOf(call, script, fileText), script, view, runners.join() === 'bun'),
    ),
    ...implicit.map((each) => implicitCheck(each, THROWN.test(each.matcher) ? 'thrown' : 'recorded')),
  ];
  // The callback of an unknown function counts as a test if it can fail, so the rules must look at it too.
  const guessed = sites.flatMap(({ kind, body, imported }) => (kind === 'test' && imported?.resembles && body) || []);
  const testFile = {
    script,
    registry,
    traits,
    implicit,
    view,
    checks,
    tests: new Set([...registry.testBodies, ...guessed]),
  };

  const presumed = [
    ...recordUses(script, summary, sites, registry).map((use) => implicitAt(use, script.text(use), script)),
    ...sites.flatMap(({ checksItself, call }): Assertion[] =>
      checksItself ? [{ ...implicitAt(call.node, call.name, script), kind: 'other' }] : [],
    ),
    ...demandedAssertions(testFile, isRequired),
  ];
  markRegistrars(script, summary, registry);
  markProduction(script, summary);
  for (const [definition, node] of summary.definitions()) definition.text = fileText.textOf(unwrap(node));

  return {
    context: {
      ...testFile,
      guards: guardsOf(testFile),
      importCalledBy: (call) => {
        const { callee } = script.call(call);
        const isByName =
          call.children[0]?.type === 'identifier' && callee.from === 'import' && callee.calls.length === 0;
        const isOneExport = callee.path.length === (callee.isDefault ? 0 : 1);
        return isByName && isOneExport && !mocked.includes(callee.specifier) ? summary.importTarget(callee) : undefined;
      },
      stubbing: stubbingOf(script, sites),
      emptySuites: sites.filter(isEmptySuite).map(({ call }) => call.node),
      ownFlaws: findLibraryFlaws(written, script, view),
    },
    presumed,
    uses: findUses(script, summary, blocks, runners),
    blocks,
    mocks: findMocks(script),
    effects: findEffects(script, mocked),
    gates,
    runner: runners.length === 1 ? (runners[0] as string) : null,
    sharedTeardowns: sites
      .filter(({ kind, call }) => kind === 'teardown' && call.node.parent?.parent === script.root)
      .map(({ call }) => script.source.span(call.node)),
    unrecognised:
      blocks.length === 0
        ? findUnregisteredTests(script, [...checks.map(({ assertion }) => assertion), ...presumed])
        : undefined,
    boilerplate: importStatements(script),
  };
}

/** A test without an assertion that we can see, in a suite that demands one, has one that we cannot see or else fails. */
function demandedAssertions(file: TestFile, isRequired = false): Assertion[] {
  return [...file.registry.testBodies]
    .filter((body) => (isRequired || isPlanned(body, file)) && checksIn(body, file).length === 0)
    .map(({ start }) => implicitAt({ start, end: start + 1 }, PLAN, file.script));
}

function isEmptySuite({ kind, body, skipped, imported }: Site): boolean {
  const statements = kind === 'suite' && !skipped && imported?.presumed !== false && body ? bodyOf(body) : undefined;
  return statements?.type === 'statement_block' && statements.children.length === 0;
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

// Ember's `.gjs` and `.gts` files are JavaScript and TypeScript with `<template>` tags in them.

const TEMPLATE = /<template(?:\s[^>]*)?>[\s\S]*?<\/template>/.source;
const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[\s\S]|[^`\\])*`/
  .source;
const PIECES = new RegExp(`${TEMPLATE}|${COMMENT_OR_STRING}`, 'g');
/** The head of a mustache, a subexpression, a component or a positional argument. */
const NAME = /(?<=\{\{[#~]?|[(<=\s])(?<!<\/)[A-Za-z_$][\w$]*(?=[\s.)}/>])/g;
const RESERVED =
  /^(?:await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|export|extends|finally|for|function|if|import|in|instanceof|let|new|return|super|switch|throw|try|typeof|var|void|while|with|yield|as|async|satisfies)$/;

/**
 * Replaces each template by `[a | b | 0]` of the same length and lines, which is valid both as an expression and as
 * a member of a class. It keeps the names that the template may take from the code around it.
 */
export function maskTemplates(text: string): string {
  const inCode = new Set(text.replace(PIECES, ' ').match(/[\w$]+/g));
  return text.replace(PIECES, (piece) => {
    if (!piece.startsWith('<')) return piece;
    const masked = piece.replace(/[^\n]/g, ' ').split('');
    for (const { 0: name, index } of piece.matchAll(NAME)) {
      const end = index + name.length;
      const isUsable = index > 1 && piece[end] !== '\n' && inCode.has(name) && !RESERVED.test(name);
      if (isUsable) masked.splice(index, name.length + 1, ...`${name}|`);
    }
    return `[${masked.slice(1, -2).join('')}0]`;
  });
}
