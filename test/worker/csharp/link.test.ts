import { beforeAll, describe, expect, it } from 'vitest';
import { collectRepo } from '../../../src/index.js';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { findTestFiles, isTestSide } from '../../../src/main/checkout/test-files.js';
import { linkFiles } from '../../../src/main/pipeline/link/link.js';
import { reachedFrom, usedIn, within } from '../../../src/main/pipeline/link/reach.js';
import { extractFacts, prepareFor } from '../../../src/worker/extract.js';
import { makeRepo } from '../../support/repo.js';

const FILES = {
  'src/Shop/Shop.csproj': '<Project />',
  'src/Shop/Cart.cs': 'public class Cart { public void Pay() => throw new Refusal(); }',
  'src/Other/Other.csproj': '<Project />',
  'src/Other/Cart.cs': 'public class Cart { }',
  'src/Kit/Kit.csproj': '<Project><PackageReference Include="xunit.assert" /></Project>',
  'src/Kit/Ledger.cs': `public static class Ledger {
    public static void Balances(this Cart cart) => Assert.Equal(0, cart.Due);
    public static void Closes(Cart cart) => cart.Balances();
    public static void Opens(Cart cart) { }
  }`,
  'Shared/Audit.cs': 'using Xunit; public static class Audit { public static void Passes() => Assert.Empty(Log); }',
  'Shop.Tests/Shop.Tests.csproj': `<Project>
    <ProjectReference Include="..\\src\\Shop\\Shop.csproj" />
    <ProjectReference Include="$(RepoRoot)src/Kit/Kit.csproj" />
    <Compile Include="../Shared/**/*.cs" />
  </Project>`,
  'Shop.Tests/Support.cs': `
    public class SlowAttribute : FactAttribute { }
    public class NightlyAttribute : SlowAttribute { }
    public class RefusedAttribute : ExpectedExceptionBaseAttribute { }
    public class Root : IDisposable { public void Dispose() => Assert.Empty(Leaks); }
    public class Tidy : Root { }
    public class Scenario {
      protected void Settles() => Ping();
      void Ping() { Settles(); Assert.True(Done); }
      protected void Gives(int count) => Assert.Equal(count, Count);
      [Fact] public virtual void Inherited() => Settles();
    }
    public class Page { public void Shows() => Assert.True(Shown); public void Opens() { } }
    public class Picky : IBank { public void Take(int sum) => Assert.Equal(3, sum); }
    public class Broken : IBank { public void Close() => throw new Refusal(); }
    public class Stranger {
      void Hidden() => Assert.True(Done);
      [Fact] public void Pay() => Hidden();
      [Fact] public void Coupon() => Hidden();
      public class Mapper { public void Map() => Assert.True(Done); }
    }`,
  'Shop.Tests/CartTests.More.cs': 'partial class CartTests { void Totals() => Assert.Equal(3, Total); }',
  'Shop.Tests/CartTests.cs': `partial class CartTests : Scenario {
    readonly Action _onPaid;
    public CartTests() { _onPaid = () => Assert.True(Paid); }
    void Gives(string name) { }

    [Fact] void Base() => Settles();
    [Fact] public override void Inherited() => base.Inherited();
    [Fact] void OverloadOfTheBase() => Gives(3);
    [Fact] void OtherPart() => Totals();
    [Fact] void Extension() => new Cart().Balances();
    [Fact] void Static() => Ledger.Closes(cart);
    [Fact] void LinkedFile() => Audit.Passes();
    [Fact] void PageObject() => new Page().Shows();
    [Fact] void Fake() => new Cart(new Picky()).Pay();
    [Fact] void Callback() => cart.Pay(_onPaid);
    [Fact] void MethodGroup() => carts.ForEach(Ledger.Closes);
    [Fact, Refused] void OwnExpectedException() => cart.Pay();
    [Nightly] void DerivedAttribute() => Settles();
    [Audited] void NoTest() { }

    [Fact] void NotProduction() => new Cart().Pay();
    [Fact] void NotAnotherClassesPrivate() => Hidden();
    [Fact] void NotAnotherTestsNestedClass() => new Mapper().Map();
    [Fact] void NotATestNamedLikeAType() => new Coupon();
    [Fact] void NotAFakeThatItNeverMakes() => bank.Close();
    [Fact] void NotAnUnusedMethod() => new Page().Opens();
    [Fact] void NotAnUnusedStatic() => Ledger.Opens(cart);
    [Fact] void NotAShadowedName() { Action Settles = () => { }; Use(Settles); }
  }`,
  'Shop.Tests/TidyTests.cs': 'class TidyTests : Tidy { [Fact] void Runs() { } }',
  'Else.Tests/Else.Tests.csproj': '<Project />',
  'Else.Tests/ElseTests.cs': `class ElseTests {
    void Runs() { }
    void Runs(int times) => Assert.Equal(times, Count);
    [Fact] void NotAnotherOverload() => Runs();
    [Fact] void NotAnotherProject() => cart.Balances();
  }`,
};

let linked = {};
beforeAll(async () => {
  await prepareFor('CartTests.cs');
  const checkout = await openCheckout(makeRepo(FILES).root);
  const factsOf = async (path) => extractFacts(path, FILES[path], { testSide: isTestSide(checkout, path) });
  const files = await linkFiles(checkout, findTestFiles(checkout).candidates, factsOf);
  linked = Object.fromEntries(files.map((file) => [file.path.split('/').at(-1), file]));
});

const reachesAssertion = ({ module }, { block }) =>
  reachedFrom(usedIn(module, block)).some((each) => within(each.module.facts.assertions, each.definition).length > 0);

describe('helpers', () => {
  it('are followed wherever the compiler would find them, and nowhere else', () => {
    const tests = [linked['CartTests.cs'], linked['ElseTests.cs']].flatMap((file) =>
      file.tests.map((test) => [test.name, reachesAssertion(file, test)]),
    );
    expect(tests).toHaveLength(23);
    expect(tests).toEqual(tests.map(([name]) => [name, !name.startsWith('Not')]));
  });

  it('include the teardown of a base class, at any depth', () => {
    const tearsDown = (file) => file.blocks.some((each) => each.kind === 'teardown' && reachesAssertion(file, each));
    expect([linked['TidyTests.cs'], linked['CartTests.cs']].map(tearsDown)).toEqual([true, false]);
  });
});

it('finds the source by name, among the projects that the tests reference', () => {
  expect(linked['CartTests.cs'].source?.path).toBe('src/Shop/Cart.cs');
  expect(linked['TidyTests.cs'].source).toBeNull();
});

it('takes a plain attribute of another file for no test attribute, whatever its name', async () => {
  const { root } = makeRepo({
    'Shop.Tests/Marks.cs': 'class SmokeTestAttribute : Attribute { }\nclass SlowTestAttribute : FactAttribute { }',
    'Shop.Tests/CartTests.cs':
      'using Xunit;\npublic class CartTests {\n[SmokeTest] public void A() { }\n[SlowTest] public void B() { }\n}',
  });
  const rows = await collectRepo({ root });
  expect(rows.flatMap(({ units }) => units.map(({ name }) => name))).toEqual(['B']);
});
