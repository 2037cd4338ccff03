import type { Assertion, ExtractOptions, Facts, FrontEnd } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import { findExemptions } from '../analysis/exemptions.js';
import { hashLines } from '../analysis/line-hashes.js';
import { SymbolTable } from '../analysis/symbol-table.js';
import { inOrder, noTestFacts, type TestFacts } from '../analysis/test-facts.js';
import { Source } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { blocksOf, exampleBlock } from './blocks.js';
import { checkOf } from './checks.js';
import { findRoles, type Roles } from './collection.js';
import { isType, modifier } from './declarations.js';
import { type Defined, defineAll } from './definitions.js';
import { findEffects } from './effects.js';
import { Examples } from './examples.js';
import { findMocks } from './fakes.js';
import { SwiftFile } from './file.js';
import { FileText } from './file-text.js';
import { findFlaws } from './flaws.js';
import { nimbleChecks } from './nimble.js';
import { findOracles } from './oracles.js';
import { References } from './references.js';
import { findSkips } from './skips.js';
import { parse } from './syntax.js';
import { linkTearDowns } from './tear-downs.js';
import { describeClasses } from './test-classes.js';
import { findUnrecognised } from './unrecognised.js';

const TEST_LIBRARY = /^(?:XCTest|Testing|Quick|Nimble|Spectre)$/;

export const swift: FrontEnd = { extensions: ['swift'], prepare: async () => undefined, extract };

function extract(_path: string, text: string, options: ExtractOptions): Facts {
  const { root, comments, errors } = parse(text);
  const source = new Source(text);
  const file = new SwiftFile(root, source);
  const table = new SymbolTable();
  const examples = new Examples(file);
  const roles = findRoles(file, examples);
  const defined = defineAll(file, roles, examples, table);
  const testSide = options.testSide || file.imports.some((name) => TEST_LIBRARY.test(name));
  return {
    language: 'swift',
    lines: source.lines,
    testSide,
    syntaxErrors: inOrder(errors.map((error) => source.span(error))),
    imports: file.imports,
    exports: [],
    definitions: table.definitions,
    targets: table.targets,
    // Quick joins its titles with commas.
    titleSeparator: examples.all.length > 0 && ![...roles.values()].includes('test') ? ', ' : '.',
    ...(testSide ? testFactsOf(file, comments, roles, examples, defined, table) : noTestFacts()),
  };
}

function testFactsOf(
  file: SwiftFile,
  comments: Range[],
  roles: Roles,
  examples: Examples,
  defined: Defined,
  table: SymbolTable,
): TestFacts & Pick<Facts, 'unrecognised' | 'classes'> {
  const { skipped, gates } = findSkips(file, roles, examples);
  const blocks = inOrder([
    ...blocksOf(roles, skipped, file),
    ...examples.all.map((example) => exampleBlock(example, skipped, file, table)),
  ]);
  const fileText = new FileText(file, table);
  const assertions = findAssertions(file, examples, fileText);
  const flaws = inOrder(findFlaws(file, examples, blocks, assertions));
  const importLines = file.declarations.filter(({ keyword }) => keyword === 'import');

  new References(file, roles, defined, table).record();
  linkTearDowns(file, roles, table);
  for (const [declaration, id] of defined) {
    const definition = table.definitionOf(id);
    if (definition && !isType(declaration) && !roles.has(declaration)) definition.text = fileText.textOf(declaration);
  }
  return {
    references: table.references({ blocks, flaws, assertions }),
    blocks,
    classes: describeClasses(file, roles, defined, blocks, table),
    assertions,
    mocks: findMocks(file),
    effects: inOrder(findEffects(file, gates)),
    gates: inOrder(gates),
    flaws,
    exemptions: findExemptions(comments, file.source),
    unrecognised: findUnrecognised(file, blocks, examples),
    runner: runnerOf(file, examples),
    lineHashes: hashLines(file.source.text, [...comments, ...importLines]),
  };
}

function runnerOf(file: SwiftFile, examples: Examples): string {
  if (examples.all.length > 0) return file.imports.includes('Spectre') ? 'spectre' : 'quick';
  return file.declarations.some((each) => modifier(each, '@Test')) ? 'swift-testing' : 'xctest';
}

function findAssertions(file: SwiftFile, examples: Examples, fileText: FileText): Assertion[] {
  const usesNimble = file.imports.includes('Nimble') || runnerOf(file, examples) === 'quick';
  const checks = [
    ...file.calls.flatMap((call) => checkOf(call) ?? []),
    ...(usesNimble ? nimbleChecks(file, examples) : []),
  ];
  return inOrder([
    ...checks.map((check) => assertionOf(check, file, fileText)),
    ...findOracles(file, examples, new Set(checks.map(({ call }) => call.node))),
  ]);
}
