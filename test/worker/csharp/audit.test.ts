import { expect, it } from 'vitest';
import { auditRepo } from '../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../support/repo.js';

const TESTS = `using Moq; class CartTests {
  [Fact] void SetUpOnly() { bank.Setup(b => b.Validate()).Returns(true).Verifiable(); cart.Pay(); } // zero-assertion
  [Fact] void EmptyGroup() => Assert.Multiple(() => cart.Pay()); // zero-assertion
  [Fact] void AssumesOnly() { Assume.That(cart.IsOpen); cart.Pay(); } // zero-assertion
  [Fact] void MockBehindAHelper() { cart.Pay(); Rang(); } // mock-only-oracle
  [Fact] void CallNamedLikeACheck() { cart.Pay(); bank.Received().Validate(); } // mock-only-oracle
  [Fact] void MethodGroup() => cart.Items.ForEach(Assert.NotNull);
  [Fact] void ClassNamedLikeACheck() => AssertEx.Close(3, cart.Total);
  [Fact] void HelperWithoutAUsing() => cart.Gives(3);
  [Fact] void CheckedWhenDisposed() { using var watch = new LeakWatch(); cart.Pay(); }
  void Rang() => bank.Verify(b => b.Ring());
}`;

it('tells the names of mock libraries from those of checks, and finds helpers without a project', async () => {
  const { root } = makeRepo({
    'CartTests.cs': TESTS,
    'Bits.cs': `static class Bits { public static void Gives(this Cart cart, int n) => Assert.Equal(n, cart.Total); }
      class LeakWatch : IDisposable { public void Dispose() => Assert.Empty(Leaks); }`,
  });
  const wanted = TESTS.split('\n').map((text, index) => ({ line: index + 1, rule: text.split('// ')[1] }));
  const { findings } = await auditRepo({ root });
  expect(findings).toMatchObject(wanted.filter(({ rule }) => rule));
});
