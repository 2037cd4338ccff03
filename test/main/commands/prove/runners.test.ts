import { expect, test, vi } from 'vitest';
import { uselessJson } from '../../../support/cli.js';
import { expectWantedVerdicts, hasPytest, makeProject, named } from './support.js';

vi.setConfig({ testTimeout: 300_000 });

test.each([
  ['vitest', 23],
  ['jest', 18],
  ['mocha', 14],
])('%s gives each test its verdict, and leaves the tree as it was', async (runner, count) => {
  const project = makeProject('common', runner);
  const proof = await uselessJson(project.root, 'prove');
  expectWantedVerdicts(project, proof, count);
  expect(named(proof, 'makes a token').reason).toBe(
    'passes although `token()` returns undefined, and under 2 other faults',
  );
  expect(project.git('status', '--porcelain')).toBe('');
});

test.skipIf(!hasPytest)('pytest gives each test its verdict, and leaves the tree as it was', async () => {
  // The plugins that happen to be installed on this machine would only slow it down.
  vi.stubEnv('PYTEST_DISABLE_PLUGIN_AUTOLOAD', '1');
  const project = makeProject('pytest');
  const proof = await uselessJson(project.root, 'prove');
  expectWantedVerdicts(project, proof, 13);
  expect(named(proof, 'makes_a_token')).toMatchObject({
    reason: 'passes although `token()` returns None, and under 2 other faults',
    survivors: [
      { file: 'src/shop/__init__.py', line: 15, before: ['    return "abc"'], after: ['    return'] },
      {},
      {},
    ],
  });
  expect(project.git('status', '--porcelain')).toBe('');
});
