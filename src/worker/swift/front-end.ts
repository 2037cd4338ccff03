import type { Span } from '../../shared/facts.js';
import { type Check, implicitCheck } from '../analysis/checks.js';
import { findUsesByWords } from '../analysis/reach-by-words.js';
import { SymbolTable } from '../analysis/symbol-table.js';
import type { FrontEnd, ParsedFile, Tests } from '../front-end.js';
import type { Source } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { blocksOf, exampleBlock } from './blocks.js';
import { assertionCallOf, nimbleChecks } from './checks.js';
import { isType, modifier } from './declarations.js';
import { type Defined, defineAll } from './definitions.js';
import { findEffects } from './effects.js';
import { Examples } from './examples.js';
import { SwiftFile } from './file.js';
import { FileText } from './file-text.js';
import { checkOf, guardsOf } from './guards.js';
import { findImplicit } from './implicit.js';
import { findMocks } from './mocks.js';
import { parse } from './parse.js';
import { VOCABULARY } from './reach.js';
import { References } from './references.js';
import { findSkips } from './skips.js';
import { describeClasses, linkTearDowns } from './test-classes.js';
import { findRoles, type Roles } from './tests.js';
import { findUnrecognised } from './unrecognised.js';
import { SwiftTree } from './view.js';

const TEST_LIBRARY = /^(?:XCTest|Testing|Quick|Nimble|Spectre)$/;

export const swift: FrontEnd = { language: 'swift', extensions: ['swift'], prepare: async () => undefined, read };

function read(_path: string, source: Source): ParsedFile {
  const { root, comments, errors } = parse(source.text);
  const file = new SwiftFile(root, source);
  const symbols = new SymbolTable();
  const examples = new Examples(file);
  const roles = findRoles(file, examples);
  const defined = defineAll(file, roles, examples, symbols);
  return {
    errors,
    comments,
    symbols,
    imports: file.imports,
    // Quick joins its titles with commas.
    titleSeparator: examples.all.length > 0 && ![...roles.values()].includes('test') ? ', ' : '.',
    looksLikeTests: () => file.imports.some((name) => TEST_LIBRARY.test(name)),
    readTests() {
      const tests = readTests(file, roles, examples, defined, symbols);
      const ignored = [...comments, ...tests.boilerplate];
      return { ...tests, uses: findUsesByWords(source, ignored, tests.blocks, symbols, VOCABULARY) };
    },
  };
}

function readTests(
  file: SwiftFile,
  roles: Roles,
  examples: Examples,
  defined: Defined,
  table: SymbolTable,
): Omit<Tests, 'uses'> {
  const { skipped, gates } = findSkips(file, roles, examples);
  const blocks = [
    ...blocksOf(roles, skipped, file),
    ...examples.all.map((example) => exampleBlock(example, skipped, file, table)),
  ].sort((a, b) => a.start - b.start);
  const fileText = new FileText(file, table);
  const tree = new SwiftTree(file);
  const checks = findChecks(file, examples, fileText, tree);
  const bodies = [
    ...[...roles].flatMap(([{ body }, role]) => (role === 'test' ? body : [])),
    ...examples.all.flatMap(({ kind, body, isDoubtful }) => (kind === 'test' && !isDoubtful ? body : [])),
  ];
  const context = { view: tree.view, checks, tests: new Set(bodies.flatMap((body) => tree.functionOf(body) ?? [])) };

  new References(file, roles, defined, table).record();
  linkTearDowns(file, roles, table);
  for (const [declaration, id] of defined) {
    const definition = table.definitionOf(id);
    if (definition && !isType(declaration) && !roles.has(declaration)) definition.text = fileText.textOf(declaration);
  }
  return {
    context: { ...context, guards: guardsOf(context), emptySuites: emptyGroups(examples) },
    blocks,
    classes: describeClasses(file, roles, defined, blocks, table),
    mocks: findMocks(file),
    effects: findEffects(file, gates),
    gates,
    unrecognised: findUnrecognised(file, blocks, examples),
    runner: runnerOf(file, examples),
    boilerplate: file.declarations.filter(({ keyword }) => keyword === 'import'),
  };
}

function emptyGroups({ all }: Examples): Span[] {
  return all.filter(
    ({ kind, call, body, skipped }) =>
      kind === 'suite' && !skipped && !call.name.endsWith('BehavesLike') && body?.children.length === 0,
  );
}

function runnerOf(file: SwiftFile, examples: Examples): string {
  if (examples.all.length > 0) return file.imports.includes('Spectre') ? 'spectre' : 'quick';
  return file.declarations.some((each) => modifier(each, '@Test')) ? 'swift-testing' : 'xctest';
}

function findChecks(file: SwiftFile, examples: Examples, fileText: FileText, tree: SwiftTree): Check[] {
  const usesNimble = file.imports.includes('Nimble') || runnerOf(file, examples) === 'quick';
  const written = [
    ...file.calls.flatMap((call) => assertionCallOf(call) ?? []),
    ...(usesNimble ? nimbleChecks(file, examples) : []),
  ];
  const implicit = findImplicit(file, examples, new Set(written.map(({ call }) => call.node)));
  return [
    ...written.map((call) => checkOf(call, assertionOf(call, file, fileText), tree)),
    ...implicit.map((each) => implicitCheck(each, each.matcher === 'throw' ? 'thrown' : 'recorded')),
  ];
}
