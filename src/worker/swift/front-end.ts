import { findExemptions } from '../exemptions.js';
import type { ExtractOptions, Facts, FrontEnd } from '../facts.js';
import { hashLines } from '../line-hashes.js';
import { SymbolTable } from '../symbol-table.js';
import { inOrder, noTestFacts, type TestFacts } from '../test-facts.js';
import { type Range, Source } from '../tree.js';
import { assertionOf } from './assertions.js';
import { blocksOf } from './blocks.js';
import { checkOf } from './checks.js';
import { findRoles } from './collection.js';
import { type Declaration, isType, modifier } from './declarations.js';
import { findEffects } from './effects.js';
import { findMocks } from './fakes.js';
import { SwiftFile } from './file.js';
import { FileText } from './file-text.js';
import { findFlaws } from './flaws.js';
import { nimbleAssertions } from './nimble.js';
import { findOracles } from './oracles.js';
import { findSkips } from './skips.js';
import { Symbols } from './symbols.js';
import { parse } from './syntax.js';

const TEST_LIBRARY = /^(?:XCTest|Testing|Nimble)$/;

export const swift: FrontEnd = { extensions: ['swift'], prepare: async () => undefined, extract };

function extract(_path: string, text: string, options: ExtractOptions): Facts {
  const { root, comments, errors } = parse(text);
  const source = new Source(text);
  const file = new SwiftFile(root, source);
  const table = new SymbolTable();
  const symbols = new Symbols(file, table);
  const importLines = file.declarations.filter(({ keyword }) => keyword === 'import');
  const imports = importLines.map(moduleOf);
  const testSide = options.testSide || imports.some((name) => TEST_LIBRARY.test(name));
  return {
    language: 'swift',
    lines: source.lines,
    testSide,
    syntaxErrors: inOrder(errors.map((error) => source.span(error))),
    imports,
    exports: [],
    definitions: table.definitions,
    targets: table.targets,
    titleSeparator: '.',
    ...(testSide ? testFactsOf({ file, table, symbols, imports, comments, importLines }) : noTestFacts()),
  };
}

/** `import struct Foundation.URL` names its module second. */
function moduleOf({ name, header }: Declaration): string {
  return header[0]?.kind === 'name' ? header[0].text : name;
}

interface Parsed {
  file: SwiftFile;
  table: SymbolTable;
  symbols: Symbols;
  imports: string[];
  comments: Range[];
  importLines: Range[];
}

function testFactsOf({ file, table, symbols, imports, comments, importLines }: Parsed): TestFacts {
  const roles = findRoles(file, imports);
  const { skipped, gates } = findSkips(file, roles);
  const blocks = blocksOf(roles, skipped, file);
  const fileText = new FileText(file, table);
  const assertions = inOrder([
    ...file.calls.flatMap((call) => checkOf(call) ?? []).map((check) => assertionOf(check, file, fileText)),
    ...(imports.includes('Nimble') ? nimbleAssertions(file) : []),
    ...findOracles(file),
  ]);
  const flaws = inOrder(findFlaws(file, blocks, assertions));

  symbols.recordUses(roles);
  for (const [declaration, id] of symbols.defined) {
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
