import { expect, it } from 'vitest';
import { analyzeTest, collectRepo, rank } from '../../../src/index.js';
import { makeRepo } from '../../support/repo.js';

const suite = (members: string) => `import XCTest\nfinal class ShopTests: XCTestCase {\n${members}\n}\n`;
const PASSING = suite('func testAdds() { XCTAssertEqual(total(), 5) }');

it("finds a source by name, in the test target's module first, then without the last word", async () => {
  const sources = {
    'Tests/ShopTests/CartTests.swift': 'Sources/Shop/Model/Cart.swift',
    'Tests/ShopTests/CartTests+Refunds.swift': 'Sources/Shop/Model/Cart.swift',
    'Tests/AdminTests/CartTests.swift': 'Sources/Admin/Cart.swift',
    'Tests/ShopTests/PayCommandParsingTests.swift': 'Sources/Shop/PayCommand.swift',
    'Tests/ShopTests/LongQueuesTests.swift': null,
    'Tests/ShopTests/PackageTests.swift': null,
  };
  const { root } = makeRepo({
    ...Object.fromEntries(Object.keys(sources).map((path) => [path, PASSING])),
    ...Object.fromEntries(Object.values(sources).flatMap((path) => (path ? [[path, 'struct A {}']] : []))),
    'Package.swift': 'let package = Package()',
    'Tests/ShopTests/Helpers.swift': 'func makeCart() {}',
  });
  const rows = await collectRepo({ root });
  expect(Object.fromEntries(rows.map(({ file, source }) => [file, source]))).toEqual(sources);
});

it('measures a literal that is split over several lines', () => {
  const text = suite(`func testLists() {
    XCTAssertEqual(
      cart.lines,
      [
        Line(name: "tea", price: 2),
        Line(name: "jam", price: -3, unit: .jar),
      ]
    )
    XCTAssertEqual(cart.receipt, """
      tea 2
      jam 3
      """)
    XCTAssertEqual(
      cart.total,
      expected
    )
  }`);
  const signals = analyzeTest({ file: 'ShopTests.swift', text });
  expect(signals).toMatchObject({ expects: 3, literalExpects: 2, largeLiteralExpects: 2, literalLines: 8 });
});

const READER = `import XCTest
  func repoText(_ path: String) throws -> String {
    try String(contentsOf: URL(fileURLWithPath: #filePath).deletingLastPathComponent().appendingPathComponent(path))
  }`;
const SKIPPERS = `func needGPU() throws { try XCTSkipUnless(MTLCreateSystemDefaultDevice() != nil) }
  func notOnServers() throws { try XCTSkipIf(getenv("CI") != nil) }`;
const skipWithout = (path: string) =>
  `guard FileManager.default.fileExists(atPath: ${path}) else { throw XCTSkip() }; XCTAssertEqual(total(), 5)`;

const FINDINGS = {
  'XCTAssertTrue(try repoText("scripts/release.sh").contains("sign"))': 'source-inspection',
  'XCTAssertTrue(try repoText("Fixtures/release.sh").contains("sign"))': 'clean',
  'XCTAssertTrue(try run("scripts/release.sh").contains("sign"))': 'clean',
  'try needGPU(); XCTAssertEqual(total(), 5)': 'external-dependency',
  'try notOnServers(); XCTAssertEqual(total(), 5)': 'clean',
  [skipWithout('NSHomeDirectory() + "/models"')]: 'external-dependency',
  [skipWithout('"/Users/alice/models"')]: 'restates-implementation',
  'let bank = FakeBank(); pay(bank); XCTAssertTrue(bank.didCharge)': 'clean',
};

it('tells each smell from its innocent twin', async () => {
  const bodies = Object.keys(FINDINGS);
  const pathOf = (index: number) => `Tests/ShopTests/Shop${index}Tests.swift`;
  const { root } = makeRepo({
    'Tests/ShopTests/Reader.swift': READER,
    ...Object.fromEntries(
      bodies.map((body, index) => [pathOf(index), suite(`${SKIPPERS}\nfunc testIt() throws { ${body} }`)]),
    ),
  });
  const findings = new Map((await rank({ root })).map(({ file, finding }) => [file, finding]));
  expect(Object.fromEntries(bodies.map((body, index) => [body, findings.get(pathOf(index))]))).toEqual(FINDINGS);
});
