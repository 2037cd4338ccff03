import { expect, it } from 'vitest';
import { expectWantedFindings } from '../../support/wanted-findings.js';

const spec = (body: string) => ({
  'Tests/KilnTests/KilnSpec.swift': `import Nimble
import Quick
class KilnSpec: QuickSpec {
  override class func spec() {${body}
  }
}`,
});

it('applies every rule to an example, and names it by its groups', async () => {
  const { findings } = await expectWantedFindings(
    spec(String.raw`
    describe("a kiln") {
      it("heats") { kiln.heat() } // want: zero-assertion gates
      it("lacks a matcher") { expect(kiln.heat) } // want: incomplete-assertion gates
      it("is constant") { expect(true).to(beTrue()) } // want: always-true gates
      it("counts") { expect(kiln.pots.count) >= 0 } // want: always-true gates
      it("fires") { expect(fire(pot)).to(equal(fire(pot))) } // want: recomputed-expectation gates
      it("rests") {
        let before = kiln.heat
        expect(kiln.heat).toAlways(equal(before))
      }
      it("refuses wet clay") { // want: unreachable-assertion gates
        do { try kiln.load(wet) } catch { expect(error as? Refusal).to(equal(.wet)) }
      }
      it("refuses glass") {
        do { try kiln.load(glass); fail("loaded") } catch { expect(error as? Refusal).to(equal(.glass)) }
      }
      it("records a failure under a catch") {
        do { expect(try kiln.read()) == 900 } catch {}
      }
      it("calls back") { waitUntil { done in kiln.fire(then: done) } }
      for cone in [] { it("reaches \(cone)") { expect(kiln.cone) == cone } } // want: never-runs gates
      xit("vents") { kiln.vent() }
    }`),
  );
  expect(JSON.stringify(findings)).toContain('KilnSpec, a kiln, heats');
});

it('follows the functions, closures and hooks of a spec, each in its own scope', async () => {
  const { coverage } = await expectWantedFindings(
    spec(`
    func holds(_ heat: Int) { expect(kiln.heat) == heat }
    let isCold = { expect(kiln.heat) == 20 }
    it("uses a function") { holds(900) }
    it("uses a closure") { isCold() }
    context("with a function of the same name") {
      func holds(_ heat: Int) { kiln.hold(heat) }
      it("uses the idle one") { holds(900) } // want: zero-assertion gates
    }
    context("with a double") {
      var probe: Probe!
      class Probe: Listener { func heard(_ heat: Int) { expect(heat) < 1300 } }
      beforeEach { probe = Probe() }
      it("hands it over") { kiln.fire(probe) }
      it("leaves it") { kiln.fire() } // want: zero-assertion gates
    }
    context("with a callback") {
      beforeEach { kiln.onHeat = { expect($0) < 1300 } }
      it("fires") { kiln.fire() }
    }
    context("with a teardown") {
      afterEach { expect(kiln.cracks) == 0 }
      it("fires") { kiln.fire() }
    }`),
  );
  expect(coverage.tests).toBe(7);
});

it("judges shared examples where they are written, and a wrapper's tests where it is called", async () => {
  const { coverage } = await expectWantedFindings({
    ...spec(`
    sharedExamples("an oven") { (context: @escaping SharedExampleContext) in
      let look = context()["look"] as! () -> Void
      it("asks its user") { look() }
      it("only reads its context") { heat(context()["oven"]) } // want: zero-assertion gates
    }
    itBehavesLike("an oven") { ["look": { expect(kiln.isLit) == true }] }
    slowly("fires") { kiln.fire() } // want: zero-assertion gates
    slowly("heats") { expect(kiln.heat) == 900 }
    itRefuses("glass") { try kiln.load(glass) }
    stock("clay") { kiln.load(clay) }
    func twice(_ title: String, _ body: @escaping () -> Void) { it(title) { body(); body() } }
    twice("vents") { kiln.vent() } // want: zero-assertion gates`),
    'Tests/KilnTests/Support.swift': `import Quick
      extension QuickSpec {
        static func slowly(_ title: String, _ body: @escaping () -> Void) { it(title, closure: body) }
        static func itRefuses(_ what: String, _ body: @escaping () throws -> Void) {
          it("refuses " + what) { expect { try body() }.to(throwError()) }
        }
        static func stock(_ what: String, _ body: () -> Void) { body() }
      }`,
  });
  expect(coverage.tests).toBe(6);
});

it('reads a class whose base is named like no test, if its tests assert', async () => {
  await expectWantedFindings({
    'Tests/KilnTests/Firing.swift': `class Firing: Harness {
      func testHeats() { XCTAssertEqual(kiln.heat, 900) }
      func testVents() { kiln.vent() } // want: zero-assertion gates
    }
    class Meter: Device { func testBattery() { battery.drain() } }`,
  });
});

it('leaves a file with tests of an unknown library unread, and no helper', async () => {
  await expectWantedFindings({
    'Tests/KilnTests/MacroTests.swift': `struct MacroTests {
      @SnapshotTest func door() { draw() } // want: unread
    }`,
    'Tests/KilnTests/StoryTests.swift': `class StoryTests: Story {
      override func define() {
        scenario("firing") { kiln.fire() } // want: unread
      }
    }`,
    'Tests/KilnTests/HelperTests.swift': `class HelperTests: XCTestCase {
      @TestActor func warm() { then("it is warm") { XCTAssertTrue(kiln.isWarm) } }
      func testWarms() { warm(); scenario("twice") { warm() } }
    }`,
  });
});
