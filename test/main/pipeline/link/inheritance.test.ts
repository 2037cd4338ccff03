import { expect, it } from 'vitest';
import { examine } from '../../../worker/python/project.js';

const names = (ids) => ids.map((id) => id.split('::')[1]);

it('judges the tests of an abstract C# class by the classes that derive from it', async () => {
  const { tests, cannotFail } = await examine({
    'Shop.Tests/Contract.cs': `using NUnit.Framework;
public abstract class Contract {
    [Test] public void Idle() { Store.Save(); }
    [Test] public virtual void Replaced() { Store.Save(); }
}
public abstract class Watched { [Test] public void Closes() { Store.Save(); } }
public abstract class Shipped { [Test] public void Alone() { Store.Save(); } }`,
    'Shop.Tests/Disk.cs': `using NUnit.Framework;
public class Disk : Contract { public override void Replaced() { Assert.That(Store.Save(), Is.EqualTo(1)); } }
public class Ram : Contract { }
public class Tape : Watched { [TearDown] public void End() { Assert.That(Store.Open, Is.False); } }`,
  });
  expect(names(cannotFail)).toEqual(['Contract.Idle', 'Shipped.Alone']);
  expect(tests[0]).toMatchObject({ staticCases: 2, titlePattern: '(?:Disk|Ram)\\.Idle' });
});

it('follows a line of Swift superclasses to XCTestCase, whatever their names', async () => {
  const { tests, cannotFail } = await examine({
    'Tests/ShopTests/Harness.swift': `import XCTest
class Harness: XCTestCase {
    func after(_ n: Int) { log(n) }
    func testStep() { after(save()) }
    func testIdle() { save() }
}`,
    'Tests/ShopTests/Middle.swift': 'class Middle: Harness {\n}',
    'Tests/ShopTests/Disk.swift':
      'class Disk: Middle {\n    override func after(_ n: Int) { XCTAssertEqual(n, 1) }\n    func testOwn() { save() }\n}\nclass Pool: Database {\n    func testLink() { open() }\n}',
  });
  expect(names(cannotFail)).toEqual(['Disk.testOwn', 'Harness.testIdle']);
  expect(tests.at(-1).titlePattern).toBe('(?:Disk|Harness|Middle)\\.testIdle');
});
