import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { makeRepo, type Repo } from '../../../support/repo.js';

const FIXTURES = fileURLToPath(new URL('../../../fixtures/prove', import.meta.url));
const PACKAGES = fileURLToPath(new URL('../../../../node_modules', import.meta.url));

export const hasPytest = spawnSync('pytest', ['--version']).status === 0;

/** A committed project made of these fixture folders, with our own runners as its packages. */
export function makeProject(...fixtures: string[]): Repo {
  const repo = makeRepo({ '.gitignore': 'node_modules\n' });
  for (const name of fixtures) cpSync(join(FIXTURES, name), repo.root, { recursive: true });
  symlinkSync(PACKAGES, join(repo.root, 'node_modules'), 'junction');
  repo.commit();
  return repo;
}

/** The line that declares a test ends in `want: VERDICT`, then the cause of an unknown one, or `gates`. */
export function expectWantedVerdicts({ root }: Repo, { tests }, count: number): void {
  const wantOf = ({ file, line }) => readFileSync(join(root, file), 'utf8').split('\n')[line - 1].split('want: ')[1];
  const found = ({ verdict, cause, gates }) => [verdict, cause, gates && 'gates'].filter(Boolean).join(' ');
  expect(tests.map((test) => `${test.test}: ${found(test)}`)).toEqual(tests.map((t) => `${t.test}: ${wantOf(t)}`));
  expect(tests).toHaveLength(count);
}

export function named({ tests }, title: string) {
  return tests.find(({ test }) => test.endsWith(title));
}
