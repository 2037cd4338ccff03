import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { loadMutationReport } from '../../../../src/main/evidence/mutation/load.js';
import { reduceReport } from '../../../../src/main/evidence/mutation/reduce.js';
import { makeRepo } from '../../../support/repo.js';

const location = { start: { line: 1, column: 5 }, end: { line: 1, column: 9 } };
const mutant = { id: '0', mutatorName: 'Boolean', status: 'Killed', location, coveredBy: ['1'], killedBy: ['1'] };
const tests = [{ id: '1', name: 'adds crème' }];
const FULL = {
  schemaVersion: '2',
  thresholds: { high: 80, low: 60 },
  config: { disableBail: true, dashboard: { project: 'private' } },
  files: { 'a.js': { language: 'javascript', source: 'x = true', mutants: [{ ...mutant, statusReason: 'boom' }] } },
  testFiles: { 'a.test.js': { source: 'test()', tests } },
};
const TEXT = JSON.stringify(FULL);

function saved(name, content) {
  return join(makeRepo({ [name]: content }, { git: false }).root, name);
}

describe('loadMutationReport', () => {
  test.each([
    ['plain.json', TEXT],
    ['with a bom.json', `\ufeff${TEXT}\r\n`],
    ['packed.json.gz', gzipSync(`\ufeff${TEXT}`)],
  ])('reads all of %s', (name, content) => {
    expect(loadMutationReport(saved(name, content))).toEqual(FULL);
  });

  test('takes numbered ids, nulls, and a report without what the schema requires', () => {
    const bare = { files: { 'a.js': { mutants: [{ id: 3, status: 'Survived', coveredBy: [1], killedBy: null }] } } };
    expect(loadMutationReport(saved('r.json', JSON.stringify(bare)))).toEqual({
      files: { 'a.js': { mutants: [{ id: '3', status: 'Survived', coveredBy: ['1'] }] } },
    });
  });

  test.each([
    ['empty.json', '', /is empty/],
    ['cut.json', TEXT.slice(0, 50), /is not valid JSON/],
    ['cut.json.gz', gzipSync(TEXT).subarray(0, 50), /not a whole gzip file/],
    ['timings.json', '{"testResults": []}', /at files: expected the mutated files/],
    ['status.json', TEXT.replace('Killed', 'Dead'), /at files\.a\.js\.mutants\.0\.status/],
    ['killers.json', TEXT.replace('"killedBy":["1"]', '"killedBy":"1"'), /mutants\.0\.killedBy/],
    ['future.json', TEXT.replace('"2"', '"3.0"'), /only versions 1 and 2/],
  ])('refuses %s in one line', (name, content, cause) => {
    const load = () => loadMutationReport(saved(name, content));
    expect(load).toThrow(cause);
    expect(load).toThrow(expect.objectContaining({ name: 'InputError', message: expect.not.stringContaining('\n') }));
  });

  test.each(['huge.json', 'huge.json.gz'])('refuses %s by its size', (name) => {
    const path = saved(name, '');
    truncateSync(path, 501 * 2 ** 20);
    expect(() => loadMutationReport(path)).toThrow('it is larger than 500 MB');
  });
});

test('reduceReport keeps no source text in any field', () => {
  const leaky = { start: { line: 1, column: 1, text: 'SECRET' } };
  const quoting = {
    ...mutant,
    replacement: 'SECRET + 1',
    description: 'SECRET',
    statusReason: 'SECRET',
    location: leaky,
  };
  const reduced = reduceReport({
    ...FULL,
    config: { disableBail: true, commandRunner: { command: 'SECRET' } },
    files: { 'a.js': { source: 'SECRET', mutants: [quoting] } },
    testFiles: { 'a.test.js': { source: 'SECRET', tests: [{ ...tests[0], location: leaky, body: 'SECRET' }] } },
  });
  expect(JSON.stringify(reduced)).not.toContain('SECRET');
  expect(reduceReport(loadMutationReport(saved('r.json', JSON.stringify(reduced))))).toEqual(reduced);
});

test('reduceReport keeps what the join reads and nothing else', () => {
  expect(reduceReport(FULL)).toStrictEqual({
    schemaVersion: '2',
    config: { disableBail: true },
    files: { 'a.js': { mutants: [mutant] } },
    testFiles: { 'a.test.js': { tests } },
  });
});
