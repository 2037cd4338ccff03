import { it } from 'vitest';
import { expectWantedFindings } from '../../support/wanted-findings.js';

const IDLE = 'class Orders: XCTestCase { func testAdds() { total() } }';
const RUN = `${IDLE} // want: zero-assertion gates`;
const manifest = (targets: string) => `import PackageDescription
let drafts = ["Drafts"]
let package = Package(name: "Shop", targets: [.target(name: "Shop"), ${targets}])`;

it('reads all that a test target compiles, and nothing that it leaves out', async () => {
  await expectWantedFindings({
    'Package.swift': manifest(`
      .testTarget(name: "ShopTests", exclude: drafts, resources: [.copy("TestData")]),
      .testTarget(name: "Checks", path: "./Quality/Checks", sources: ["Cart", "Kit"])`),
    'Sources/Shop/Orders.swift': IDLE,
    'Tests/ShopTests/Fixtures/Orders.swift': RUN,
    'Tests/ShopTests/Drafts/Orders.swift': IDLE,
    'Tests/ShopTests/DraftsKept/Orders.swift': RUN,
    'Tests/ShopTests/TestData/Orders.swift': IDLE,
    'Tests/Fixtures/Orders.swift': IDLE,
    'Quality/Checks/Cart/Orders.swift': RUN,
    'Quality/Checks/Cart/Totals.swift': 'class Totals: XCTestCase { func testAdds() { balances() } }',
    'Quality/Checks/Kit/Books.swift': 'func balances() { XCTAssertEqual(debts, 0) }',
    'Quality/Checks/Other/OrderTests.swift': IDLE,
  });
});

it('leaves out a sample package, and samples in the tests of another language', async () => {
  await expectWantedFindings({
    'Tests/ShopTests/Fixtures/Orders.swift': RUN,
    'Tests/ShopTests/Fixtures/Sample/Package.swift': manifest('.testTarget(name: "Checks")'),
    'Tests/ShopTests/Fixtures/Sample/Sources/Checks/Orders.swift': IDLE,
    'test/fixtures/OrderTests.swift': IDLE,
    'test/fixtures/Tests/ShopTests/Fixtures/OrderTests.swift': IDLE,
  });
});

it('reads what a package excludes if an Xcode project compiles it', async () => {
  await expectWantedFindings({
    'Package.swift': manifest('.testTarget(name: "ShopTests", exclude: ["Hosted"])'),
    'Shop.xcodeproj/project.pbxproj': 'A1 /* Screens.swift in Sources */ = {isa = PBXBuildFile; };',
    'Tests/ShopTests/Hosted/Screens.swift': RUN,
    'Tests/ShopTests/Hosted/Stale.swift': IDLE,
  });
});
