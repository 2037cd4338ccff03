// SwiftPM 6.0 wrote both reports for the package that they lie in.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { collectRepo } from '../../../src/index.js';
import { loadTimings } from '../../../src/main/evidence/timings/load.js';
import { makeRepo } from '../../support/repo.js';

const FIXTURE = new URL('../../fixtures/timings/swift', import.meta.url);

function copyOfPackage() {
  const repo = makeRepo();
  cpSync(FIXTURE, repo.root, { recursive: true });
  return repo;
}

async function timed(root: string, ...reports: string[]) {
  const rows = await collectRepo({ root, timings: loadTimings(reports.map((name) => join(root, name))) });
  const units = rows.flatMap((row) => row.units);
  return Object.fromEntries(units.map(({ fullName, durationMs, failed }) => [fullName, [durationMs, failed]]));
}

let root: string;
beforeAll(() => {
  root = copyOfPackage().root;
});

it.each([['run.xml'], ['run-swift-testing.xml'], ['run.xml', 'run-swift-testing.xml']])(
  'times exactly the tests that the toolchain collected, given %s',
  async (...reports) => {
    expect(await timed(root, ...reports)).toEqual({
      'CartTests.test': [273.287, false],
      'CartTests.testAdds': [315.786, false],
      'CartTests.testFails': [205.832, true],
      'CartTests.testSkipped': [238.694, false],
      'CartTests.testing': [169.489, false],
      free: [2.436, false],
      'PriceTests.adds': [2.53, false],
      'PriceTests.single': [66.61, false],
      'PriceTests.later': [null, false],
      'PriceTests.fails': [28.115, true],
      'PriceTests.Rounding.adds': [66.567, false],
    });
  },
);

it('reads a suite for each test target, as Swift 6.4 writes them', async () => {
  const repo = copyOfPackage();
  const suite = '<testsuite name="TestResults">';
  const whole = readFileSync(join(repo.root, 'run-swift-testing.xml'), 'utf8');
  const split = whole.replace(/<testcase classname="ShopTests.PriceTests"/g, `</testsuite>${suite}$&`);
  repo.write({ 'run-swift-testing.xml': split.replace('</testsuites>', `${suite}</testsuite>$&`) });
  expect(await timed(repo.root, 'run.xml')).toEqual(await timed(root, 'run.xml'));
});

it("reads Swift Testing's report when the run wrote no other", async () => {
  const repo = copyOfPackage();
  repo.remove('run.xml');
  expect(await timed(repo.root, 'run.xml')).toMatchObject({ free: [2.436, false], 'CartTests.test': [null, false] });
});

it('times the examples of a Quick spec', async () => {
  const { root } = makeRepo({
    'Tests/TillTests/TillSpec.swift': `import Quick
final class TillSpec: QuickSpec {
  override class func spec() { describe("a till") { it("opens") { expect(open()).to(beTrue()) } } }
}`,
    'run.xml': `<testsuites><testsuite name="TestResults">
<testcase classname="TillTests.TillSpec" name="a till, opens" time="0.25" /></testsuite></testsuites>`,
  });
  expect(await timed(root, 'run.xml')).toEqual({ 'TillSpec, a till, opens': [250, false] });
});
