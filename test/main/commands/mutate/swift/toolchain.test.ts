/** The whole command on a small package, with a real toolchain. */
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { schema } from 'mutation-testing-report-schema';
import { beforeAll, describe, expect, test } from 'vitest';
import type { MutationReport } from '../../../../../src/main/evidence/mutation/report.js';
import { useless, uselessJson } from '../../../../support/cli.js';
import { makeRepo, type Repo } from '../../../../support/repo.js';

const hasSwift = spawnSync('swift', ['--version'], { cwd: tmpdir() }).status === 0;
if (!hasSwift) console.warn('Skipping the end-to-end test of useless mutate for Swift: no `swift` on PATH.');

const REPORT = 'reports/mutation/mutation.json';
const BUILDS_MS = 900_000;

describe.skipIf(!hasSwift)('useless mutate with a Swift toolchain', () => {
  let repo: Repo;
  let report: MutationReport;

  beforeAll(async () => {
    repo = makeRepo();
    cpSync(new URL('fixtures/shop', import.meta.url), repo.root, { recursive: true });
    repo.commit();
    const run = await useless(repo.root, 'mutate');
    if (run.status !== 0) throw new Error(run.stderr);
    report = JSON.parse(readFileSync(join(repo.root, REPORT), 'utf8'));
  }, BUILDS_MS);

  const mutants = () => report.files['Sources/Shop/Shop.swift'].mutants;
  const namesOf = (ids = []) => {
    const tests = Object.values(report.testFiles).flatMap((file) => file.tests);
    return ids.map((id) => tests.find((test) => test.id === id).name).sort();
  };

  test('credits each kill to its tests, and keeps compile errors and crashes apart', () => {
    const outcomes = mutants().map((mutant) => [
      `${mutant.location.start.line}: ${mutant.replacement}`,
      mutant.status,
      namesOf(mutant.killedBy),
    ]);
    expect(outcomes).toEqual([
      ['3: -', 'Killed', ['TotalTests.testAddsTax', 'taxRaisesTheTotal']],
      ['7: ||', 'Killed', ['SaleTests.followsStock']],
      ['11: -', 'CompileError', []],
      ['15: +', 'RuntimeError', []],
      ['19: false', 'Survived', []],
      ['23: /', 'NoCoverage', []],
    ]);
    expect(mutants()[3].statusReason).toMatch(/ShelfTests\/testLast.*Index out of range/);
  });

  test('a mutant is covered by the tests of the suites that reach it, less the skipped ones', () => {
    expect(namesOf(mutants()[0].coveredBy)).toEqual([
      'TotalTests.testAddsTax',
      'TotalTests.testWithoutTax',
      'ships',
      'taxRaisesTheTotal',
    ]);
  });

  test('the report follows the official schema, and is all that changes in the package', () => {
    const validate = new Ajv({ validateFormats: false }).compile(schema);
    validate(report);
    expect(validate.errors).toBeNull();
    expect(repo.git('status', '--porcelain', '--untracked-files=all', '--ignored')).toBe(`?? ${REPORT}`);
  });

  test('tests have the files and names that a scan gives them', async () => {
    const reported = Object.entries(report.testFiles).flatMap(([file, { tests }]) =>
      tests.map(({ name }) => `${file} ${name}`),
    );
    const scanned = (await uselessJson(repo.root)).rows.flatMap(({ file, units }) =>
      units.map(({ fullName }) => `${file} ${fullName}`),
    );
    expect([...reported, 'Tests/ShopTests/TotalTests.swift TotalTests.testSkipped'].sort()).toEqual(scanned.sort());
  });
});
