import { expect, it } from 'vitest';
import { expectWantedFindings } from '../../support/wanted-findings.js';

const IDLE = 'public class Orders { [Fact] public void Adds() { Shop.Total(); } }';
const RUN = `${IDLE} // want: zero-assertion gates`;
const project = (body = '', runner = 'xunit') =>
  `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="${runner}" /></ItemGroup>${body}</Project>`;

it('reads all that a test project compiles, and nothing that it removes', async () => {
  await expectWantedFindings({
    'Checks/Checks.csproj': project('<ItemGroup><Compile Include="..\\Shared\\*.cs" /></ItemGroup>'),
    'Checks/Orders.cs': RUN,
    'Shared/Linked.cs': RUN,
    'Elsewhere/Loose.cs': IDLE,
    'Shop (old).Tests/Shop.csproj': `\uFEFF${project(`\r
      <PropertyGroup><DefaultItemExcludes>$(DefaultItemExcludes);Drafts/**</DefaultItemExcludes></PropertyGroup>\r
      <!-- <ItemGroup><Compile Remove="Fixtures/**" /></ItemGroup> -->\r
      <ItemGroup><Compile Remove="testdata\\**; Old.cs" /><Compile Include="TestData\\Kept.cs" /></ItemGroup>\r
      <ItemGroup Condition="'$(TargetFramework)' == 'net48'"><Compile Remove="Modern.cs" /></ItemGroup>`)}`,
    'Shop (old).Tests/Fixtures/Orders.cs': RUN,
    'Shop (old).Tests/Modern.cs': RUN,
    'Shop (old).Tests/TestData/Kept.cs': RUN,
    'Shop (old).Tests/TestData/Input.cs': IDLE,
    'Shop (old).Tests/Drafts/Orders.cs': IDLE,
    'Shop (old).Tests/Old.cs': IDLE,
  });
});

it('takes all of a test project for test code, unless the code under test lies in it too', async () => {
  const files = {
    'Orders.cs': 'public class Orders { [Fact] public void Adds() { Till.Open(); } }',
    'Till.cs': 'public static class Till { public static void Open() { if (Jammed) throw new Jam(); } }',
  };
  const reference = '<ItemGroup><ProjectReference Include="../Shop/Shop.csproj" /></ItemGroup>';
  await expectWantedFindings({ ...files, 'Checks.csproj': project(reference) });
  await expectWantedFindings({
    ...files,
    'Shop.csproj': project(),
    'Orders.cs': `${files['Orders.cs']} // want: zero-assertion gates`,
  });
});

it('leaves out a sample project among the fixtures, unless the solution lists it', async () => {
  await expectWantedFindings({
    'Shop.sln': 'Project("{0}") = "Real", "tests\\Fixtures\\Real\\Real.csproj", "{1}"',
    'tests/Shop.Tests.csproj': project(),
    'tests/Fixtures/Sample/Sample.csproj': project(),
    'tests/Fixtures/Sample/OrderTests.cs': IDLE,
    'tests/Fixtures/Real/Real.csproj': project(),
    'tests/Fixtures/Real/OrderTests.cs': RUN,
  });
});

it("without project files, tells a project's fixtures from samples in another language's tests", async () => {
  await expectWantedFindings({
    'Shop.Tests/Fixtures/OrderTests.cs': RUN,
    'Assets/Tests/Support.cs': 'class Support { }',
    'Assets/Tests/TestData/OrderTests.cs': RUN,
    'test/fixtures/OrderTests.cs': IDLE,
    'test/fixtures/Shop.Tests/Fixtures/OrderTests.cs': IDLE,
  });
});

it("takes the runner from the project: Fixie's convention, and NUnit's recorded failures", async () => {
  const caught = 'class CartTests { [Theory] public void Adds(int n) { try { Assert.True(cart.Add(n)); } catch { } } }';
  const { coverage } = await expectWantedFindings({
    'A/A.csproj': project('', 'Fixie.TestAdapter'),
    'A/CartTests.cs': `public class CartTests {
      public void SetUp() { cart.Open(); }
      public void Adds() { cart.Add(); } // want: zero-assertion gates
      void Helper() { cart.Add(); }
    }`,
    'B/B.csproj': project('', 'NUnit'),
    'B/CartTests.cs': caught,
    'C/C.csproj': project(),
    'C/CartTests.cs': `${caught} // want: swallowed-failure gates`,
    'C/BankTests.cs': `class BankTests {
      [Fact] public void Rings() { try { bank.Paid.ShouldBe(3); } catch (XunitException) { } }
    }`,
  });
  expect(coverage.tests).toBe(4);
});

it('judges the specifications of MSpec', async () => {
  await expectWantedFindings({
    'Shop.Specs/Paying.cs': `class When_paying {
      It takes_the_sum = () => Took(3);
      It rings = () => till.Ring(); // want: zero-assertion gates
      static void Took(int sum) => bank.Balance.ShouldEqual(sum);
    }`,
  });
});

it('leaves a file with tests of an unknown library unread, and no helper', async () => {
  await expectWantedFindings({
    'Shop.Tests/describe_cart.cs': `class describe_cart : nspec {
      void when_empty() { it["costs nothing"] = () => cart.Total(); } // want: unread
    }`,
    'Shop.Tests/CartStory.cs': `class CartStory : Story {
      public CartStory() { It("costs nothing", () => cart.Total()); } // want: unread
    }`,
    'Shop.Tests/TillTests.cs': `public class TillTests {
      public void Rings() { till.Rings.ShouldBe(1); } // want: unread
    }`,
    'Shop.Tests/SharedTests.cs': `public static class SharedTests { public static void Balances() => Assert.Empty(Debts); }
      public class TestHelper { public void Balances() => Assert.Empty(Debts); }`,
    'Shop.Tests/Steps.cs':
      '[Binding] public class CartFeature { [Then("it is empty")] public void Empty() => Assert.Empty(cart); }',
  });
});
