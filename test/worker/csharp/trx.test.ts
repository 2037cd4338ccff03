import { join } from 'node:path';
import { expect, it } from 'vitest';
import { collectRepo } from '../../../src/index.js';
import { loadTimings } from '../../../src/main/evidence/timings/load.js';
import { makeRepo } from '../../support/repo.js';

const trx = (rows) => `\uFEFF<?xml version="1.0" encoding="utf-8"?>
<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">
  <Results>${rows.map(([, , result], id) => `<UnitTestResult testId="${id}" testName="shown" ${result} />`).join('')}</Results>
  <TestDefinitions>${rows.map(([type, name], id) => `<UnitTest id="${id}"><TestMethod className="${type}" name="${name}" /></UnitTest>`).join('')}</TestDefinitions>
</TestRun>`;

it('gives each method the times of its cases, however the runner spells its name', async () => {
  const { root } = makeRepo({
    'CartTests.cs': `namespace Shop { namespace Tests { class CartTests {
      [Theory, InlineData(1), InlineData(2)] void Adds(double price) { }
      [Fact] void Pays() { }
      [Fact] void Starts() { }
      [Fact] void Ships() { }
      class WhenEmpty { [Fact] void Pays() { } }
    } } }`,
    'TaxTests.cs': 'namespace Shop.Tests; class TaxTests<T> { [Fact] void Pays() { } }',
    'run.trx': trx([
      ['Shop.Tests.CartTests', 'Adds(1.5)', 'outcome="Passed" duration="00:00:00.0100000"'],
      ['Shop.Tests.CartTests', 'Adds (2.5)', 'outcome="Passed" duration="00:00:00.0200000"'],
      ['Shop.Tests.CartTests', 'Shop.Tests.CartTests.Pays', 'outcome="Failed" duration="00:01:02.5000000"'],
      ['Shop.Tests.CartTests, Shop.Tests, Version=1.0.0.0', 'Starts', 'outcome="Passed"'],
      ['Shop.Tests.CartTests', 'Ships', 'outcome="NotExecuted" duration="00:00:00.0010000"'],
      ['Shop.Tests.CartTests+WhenEmpty', 'Pays', 'outcome="Passed" duration="00:00:00.0040000"'],
      ['Shop.Tests.TaxTests&lt;Int32&gt;', 'Pays', 'outcome="Passed" duration="1.00:00:00"'],
    ]),
  });
  const files = await collectRepo({ root, timings: loadTimings([join(root, 'run.trx')]) });
  expect(files.flatMap(({ units }) => units.map((unit) => [unit.fullName, unit.durationMs, unit.failed]))).toEqual([
    ['Shop.Tests.CartTests.Adds', 30, false],
    ['Shop.Tests.CartTests.Pays', 62_500, true],
    ['Shop.Tests.CartTests.Starts', 0, false],
    ['Shop.Tests.CartTests.Ships', null, false],
    ['Shop.Tests.CartTests.WhenEmpty.Pays', 4, false],
    ['Shop.Tests.TaxTests.Pays', 86_400_000, false],
  ]);
});

it('refuses a duration that is not a time', () => {
  const { root } = makeRepo({ 'run.trx': trx([['A', 'B', 'duration="soon"']]) }, { git: false });
  expect(() => loadTimings([join(root, 'run.trx')])).toThrow('duration="soon", which is not a time');
});
