/** What faults do to a process that runs tests again and again. Mocha starts fastest, and the search is shared. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { Proof } from '../../../../dist/shared/proof.js';
import { uselessJson, uselessWith } from '../../../support/cli.js';
import { makeRepo, type Repo } from '../../../support/repo.js';
import { expectWantedVerdicts, makeProject, named } from './support.js';

vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

describe('state that outlives a run', () => {
  let project: Repo;
  let outside: Repo;
  let proof: Proof;
  beforeAll(async () => {
    project = makeProject('hazards');
    outside = makeRepo({}, { git: false });
    const env = { ...process.env, HOME: outside.root, TMPDIR: outside.root };
    proof = JSON.parse(
      (await uselessWith(env, project.root, 'prove', 'test/state.test.js', '--format', 'json')).stdout,
    );
  });

  test('gives no test a false verdict', () => {
    expectWantedVerdicts(project, proof, 11);
  });

  test.each([
    ['history of calls', '`greet()` does nothing'],
    ['cache', '`\'sale\'` becomes `""`'],
    ['constant beside a call', '`5` becomes `6`'],
  ])('a fresh process shows what a repeated run hides: %s', (title, change) => {
    expect(named(proof, title).killer.change).toBe(change);
  });

  test('a rejection that nobody handles counts against its own test only', () => {
    expect(named(proof, 'after the stray rejection')).toMatchObject({
      caught: 0,
      reason: 'passes although `touch()` returns undefined, and under 1 other fault; no assertion ran',
    });
  });

  test('what a fault writes reaches neither the project, the home nor the temporary folder', () => {
    expect(named(proof, 'writes files').caught).toBeGreaterThan(1);
    expect([project, outside].filter(({ root }) => existsSync(join(root, 'evil.txt')))).toEqual([]);
  });
});

test.each([
  ['runs out of memory', 'test/deaths.test.js'],
  ['never yields', 'test/stuck.test.js'],
])('a process that %s costs only that attempt', async (_, file) => {
  const project = makeProject('hazards');
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=200' };
  const { stdout } = await uselessWith(env, project.root, 'prove', file, '--format', 'json');
  expectWantedVerdicts(project, JSON.parse(stdout), 1);
});

test('a test does not wait for a lock that a fault left taken in its neighbour', async () => {
  const project = makeProject('hazards');
  expectWantedVerdicts(project, await uselessJson(project.root, 'prove', 'test/turns.test.js'), 2);
});

test('a slow test stops early once it has caught a fault', async () => {
  const { tests } = await uselessJson(makeProject('hazards').root, 'prove', 'test/slow.test.js');
  expect(tests[0].verdict).toBe('catches');
  expect(tests[0].tried).toBeLessThan(16);
});
