import { readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeRepo } from '../../../support/repo.js';

const OUR_PACKAGES = realpathSync(fileURLToPath(new URL('../../../../node_modules', import.meta.url)));

/** A Vitest project that has Stryker installed. */
export function makeProject(files) {
  const repo = makeRepo({
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ type: 'module', scripts: { test: 'vitest run' } }),
    'stryker.config.json': JSON.stringify({ concurrency: 1 }),
    ...files,
  });
  symlinkSync(OUR_PACKAGES, join(repo.root, 'node_modules'), 'junction');
  repo.commit();
  return repo;
}

export function readReport(root) {
  return JSON.parse(readFileSync(join(root, 'reports/mutation/mutation.json'), 'utf8'));
}

/** From `file:line replacement` to the names of the killers, or to the status if there are none. */
export function outcomes(report) {
  const tests = Object.values(report.testFiles).flatMap((file) => file.tests);
  const nameOf = (id) => tests.find((test) => test.id === id).name;
  const entries = Object.entries(report.files).flatMap(([path, { mutants }]) =>
    mutants.map(({ location, replacement, status, killedBy }) => [
      `${path}:${location.start.line} ${replacement}`,
      status === 'Killed' ? killedBy.map(nameOf).sort() : status,
    ]),
  );
  return Object.fromEntries(entries);
}
