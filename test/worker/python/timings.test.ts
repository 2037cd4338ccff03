import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { collectRepo } from '../../../src/index.js';
import { loadTimings } from '../../../src/main/evidence/timings/load.js';
import { makeRepo } from '../../support/repo.js';

// pytest 9.0 wrote both reports for test_cart.py, and for a module that fails to import.
const fixture = (name) => fileURLToPath(new URL(`../../fixtures/timings/pytest/${name}`, import.meta.url));

it.each(['xunit1.xml', 'xunit2.xml'])('gives each test its time from %s', async (report) => {
  const { root } = makeRepo({
    'tests/unit/test_cart.py': readFileSync(fixture('test_cart.py')),
    'tests/test_broken.py': 'import missing\ndef test_it(): pass',
  });
  const [broken, cart] = await collectRepo({ root, timings: loadTimings([fixture(report)]) });
  const slept = {
    test_total: 50,
    test_price: 40,
    'TestCart::test_total': 30,
    'TestCart::TestEmpty::test_total': 10,
    'Shared::test_shared': 20,
  };
  const units = Object.fromEntries(cart.units.map((unit) => [unit.fullName, unit]));
  for (const [name, ms] of Object.entries(slept)) expect(units[name].durationMs, name).toBeGreaterThanOrEqual(ms);
  expect(units.test_later.durationMs).toBeNull();
  expect(cart.units.filter(({ failed }) => failed).map(({ fullName }) => fullName)).toEqual(['TestCart::test_total']);
  expect(broken.failed).toBe(true);
});

it('keeps an inherited test with the module that ran it', () => {
  const files = loadTimings([fixture('xunit1.xml')]).groups.map(({ file }) => file);
  expect(new Set(files)).toEqual(new Set(['tests/test_broken.py', 'tests/unit/test_cart.py']));
});

it('gives an inherited test the time of each class that ran it', async () => {
  const ran = (cls, name, time) => `<testcase classname="tests.test_disk.${cls}" name="${name}" time="${time}"/>`;
  const cases = [ran('TestDisk', 'test_saves', 1), ran('TestRam', 'test_saves', 2), ran('TestRam', 'test_own', 4)];
  const { root } = makeRepo({
    'tests/contract.py': 'class Store:\n    def test_saves(self): assert save()',
    'tests/test_disk.py':
      'from contract import Store\nclass TestDisk(Store): pass\nclass TestRam(Store):\n    def test_own(self): assert 1',
    'report.xml': `<testsuites><testsuite name="pytest">${cases.join('')}</testsuite></testsuites>`,
  });
  const rows = await collectRepo({ root, timings: loadTimings([`${root}/report.xml`]) });
  expect(rows.map(({ units }) => units[0].durationMs)).toEqual([3000, 4000]);
});
