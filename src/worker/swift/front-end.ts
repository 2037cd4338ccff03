import { findExemptions } from '../exemptions.js';
import type { Assertion, ExtractOptions, Facts, FrontEnd } from '../facts.js';
import { hashLines } from '../line-hashes.js';
import { SymbolTable } from '../symbol-table.js';
import { inOrder, noTestFacts, type TestFacts } from '../test-facts.js';
import { type Range, Source } from '../tree.js';
import { assertionOf } from './assertions.js';
import { blocksOf } from './blocks.js';
import { checkOf } from './checks.js';
import { findRoles, type Roles } from './collection.js';
import { isType, modifier } from './declarations.js';
import { type Defined, defineAll } from './definitions.js';
import { findEffects } from './effects.js';
import { findMocks } from './fakes.js';
import { SwiftFile } from './file.js';
import { FileText } from './file-text.js';
import { findFlaws } from './flaws.js';
import { nimbleAssertions } from './nimble.js';
import { findOracles } from './oracles.js';
import { References } from './references.js';
import { findSkips } from './skips.js';
import { parse } from './syntax.js';
import { linkTearDowns } from './tear-downs.js';

const TEST_LIBRARY = /^(?:XCTest|Testing|Nimble)$/;

export const swift: FrontEnd = { extensions: ['swift'], prepare: async () => undefined, extract };

function extract(_path: string, text: string, options: ExtractOptions): Facts {
  const { root, comments, errors } = parse(text);
  const source = new Source(text);
  const file = new SwiftFile(root, source);
  const table = new SymbolTable();
  const roles = findRoles(file);
  const defined = defineAll(file, roles, table);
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
    titleSeparator: '.',
    ...(testSide ? testFactsOf(file, comments, roles, defined, table) : noTestFacts()),
  };
}

function testFactsOf(
  file: SwiftFile,
  comments: Range[],
  roles: Roles,
  defined: Defined,
  table: SymbolTable,
): TestFacts {
  const { skipped, gates } = findSkips(file, roles);
  const blocks = blocksOf(roles, skipped, file);
  const fileText = new FileText(file, table);
  const assertions = findAssertions(file, fileText);
  const flaws = inOrder(findFlaws(file, blocks, assertions));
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
    assertions,
    mocks: findMocks(file),
    effects: inOrder(findEffects(file, gates)),
    gates: inOrder(gates),
    flaws,
    exemptions: findExemptions(comments, file.source),
    runner: file.declarations.some((each) => modifier(each, '@Test')) ? 'swift-testing' : 'xctest',
    lineHashes: hashLines(file.source.text, [...comments, ...importLines]),
  };
}

function findAssertions(file: SwiftFile, fileText: FileText): Assertion[] {
  const checks = file.calls.flatMap((call) => checkOf(call) ?? []);
  return inOrder([
    ...checks.map((check) => assertionOf(check, file, fileText)),
    ...(file.imports.includes('Nimble') ? nimbleAssertions(file) : []),
    ...findOracles(file),
  ]);
}
