import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { CLI, useless as runUseless } from '../../../support/cli.js';
import { makeRepo, type Repo } from '../../../support/repo.js';
import { makeProject, outcomes, readReport } from './project.js';

const AGE = `export function isAdult(age) {
  return age >= 18;
}
export function unused() {
  return 1;
}
export const UNIT = 'years';
`;

/** A slow machine takes long enough for progress to be logged. */
async function useless(...args) {
  const run = await runUseless(...args);
  return { ...run, stderr: run.stderr.replace(/^useless: progress: .*\n/gm, '') };
}

const AGE_TESTS = `import { describe, expect, test } from 'vitest';
import { isAdult } from './age.js';
describe('isAdult', () => {
  test('at the limit', () => expect(isAdult(18)).toBe(true));
  test('for a child', () => expect(isAdult(9)).toBe(false));
  test('answers', () => expect(isAdult(40)).toBeDefined());
});
`;

// A run that fails keeps its copy, which then goes with this folder.
beforeAll(() => void vi.stubEnv('TMPDIR', makeRepo({}, { git: false }).root));

describe('a whole run', () => {
  let repo: Repo;
  let run: Awaited<ReturnType<typeof useless>>;
  beforeAll(async () => {
    repo = makeProject({
      'src/[é] (new)/age.js': AGE,
      'src/[é] (new)/age.test.js': AGE_TESTS,
      'stryker.config.json': '{}',
      // Found before the JSON one. Its own choices hold, but not those that would spoil attribution.
      'stryker.conf.mjs': `export default { concurrency: 1, disableBail: false, coverageAnalysis: 'off',
        thresholds: { break: 100 }, mutator: { excludedMutations: ['BlockStatement'] } };`,
    });
    run = await useless(repo.root, 'mutate');
  });

  test('credits each kill to every test that makes it', () => {
    const file = 'src/[é] (new)/age.js';
    expect(run).toMatchObject({ status: 0, stderr: '' });
    expect(outcomes(readReport(repo.root))).toEqual({
      [`${file}:1 {}`]: 'Ignored',
      [`${file}:2 true`]: ['isAdult for a child'],
      [`${file}:2 false`]: ['isAdult at the limit'],
      [`${file}:2 age > 18`]: ['isAdult at the limit'],
      [`${file}:2 age < 18`]: ['isAdult at the limit', 'isAdult for a child'],
      [`${file}:4 {}`]: 'Ignored',
      [`${file}:7 ""`]: 'Ignored',
    });
  });

  test('prints the counts and the next command', () => {
    expect(run.stdout.split('\n')).toEqual([
      '7 mutants in 1 file · 3 covering tests',
      '4 killed · 3 ignored',
      'Report saved. See it by test with: useless --mutation reports/mutation/mutation.json --per-test',
      '',
    ]);
  });

  test('adds the report to the tree and nothing else', () => {
    expect(repo.git('status', '--porcelain', '--untracked-files=all')).toBe('?? reports/mutation/mutation.json');
  });

  test('writes a valid report that names the root, not the copy', () => {
    const schema = createRequire(import.meta.url)('mutation-testing-report-schema/mutation-testing-report-schema.json');
    const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
    const report = readReport(repo.root);
    validate(report);
    expect(validate.errors).toBeNull();
    expect(report).toMatchObject({ projectRoot: repo.root, sample: false });
    expect(JSON.stringify(report)).not.toContain('useless-mutate-');
  });
});

test('a red suite stops the run, naming failed tests and files that do not load', async () => {
  const { root } = makeProject({
    'src/age.js': AGE,
    'src/age.test.js': AGE_TESTS.replace('isAdult(9)', 'isAdult(90)'),
    'src/broken.test.js': "import './age.js'; throw new Error('no database');",
  });
  expect(await useless(root, 'mutate')).toEqual({
    status: 2,
    stdout: '',
    stderr:
      'useless: 2 failures before any mutant: src/age.test.js: isAdult for a child; src/broken.test.js does not load (no database). Fix the tests, or leave them out with --filter.\n',
  });
  expect(existsSync(join(root, 'reports'))).toBe(false);
});

test("--flagged mutates only the flagged file's source, in a workspace's package, and --filter picks the tests", async () => {
  const { root } = makeProject({
    'limits/adult.js': 'export const ADULT = 18;',
    'app/package.json': JSON.stringify({ type: 'module', scripts: { test: 'vitest run' } }),
    'app/age.js': AGE,
    'app/age.test.js': AGE_TESTS,
    'app/notify.js': "import { ADULT } from '../limits/adult.js';\nexport const notify = (send) => send(ADULT + 1);",
    'app/notify.test.js': `import { expect, test, vi } from 'vitest';
      import { notify } from './notify.js';
      test.only('sends', () => { const send = vi.fn(); notify(send); expect(send).toHaveBeenCalled(); });`,
    'app/red.test.js': AGE_TESTS.replace('isAdult(9)', 'isAdult(90)').replace('\n', "\nimport './notify.js';\n"),
    'app/old.js': 'export const old = (send) => send(1 + 1);',
    'app/old.notify.test.js':
      "import { test } from 'vitest';\nimport { old } from './old.js';\ntest('is old', () => { old(String); });",
    'app/useless.config.json': '{ "exclude": ["old.notify.test.js"] }',
    'app/vitest.config.js': 'export default { test: { allowOnly: true } };',
  });
  const { stderr } = await useless(root, 'mutate', '--root', 'app', '--flagged', '--filter', 'age|notify');
  expect(stderr).not.toContain('failure');
  expect(outcomes(readReport(join(root, 'app')))).toEqual({
    'notify.js:2 () => undefined': 'Ignored',
    'notify.js:2 ADULT - 1': 'Survived',
  });
  expect(readReport(join(root, 'app')).sample).toEqual({ covered: 1, filtered: true });
});

test('an interrupted sample resumes without running a finished mutant again', async () => {
  const outside = makeRepo({ runs: '', hold: '' }, { git: false });
  const runs = () => readFileSync(join(outside.root, 'runs'), 'utf8').length;
  const repo = makeProject({
    'src/age.js': AGE,
    'src/age.test.js': `${AGE_TESTS}
      import { appendFileSync, existsSync, statSync } from 'node:fs';
      const outside = ${JSON.stringify(outside.root)};
      appendFileSync(outside + '/runs', '.');
      if (statSync(outside + '/runs').size === 3 && existsSync(outside + '/hold')) await new Promise(() => setInterval(() => {}, 1000));`,
  });
  const first = spawn(process.execPath, [CLI, 'mutate', '--max', '3'], { cwd: repo.root });
  // One run without a mutant, one finished mutant, and one that hangs.
  await vi.waitFor(() => expect(runs()).toBe(3), { timeout: 100_000 });
  first.kill('SIGINT');
  expect(await once(first, 'exit')).toEqual([null, 'SIGINT']);
  expect(repo.git('status', '--porcelain')).toBe('');

  outside.remove('hold');
  expect((await useless(repo.root, 'mutate', '--resume', '--filter', 'age')).stderr).toContain('cannot resume');
  const { stdout, stderr } = await useless(repo.root, 'mutate', '--max', '3', '--resume');
  expect(stderr).toBe('');
  expect(stdout).toContain('3 mutants in 1 file · a sample of the 5 that tests cover · 3 covering tests\n3 killed\n');
  expect(stdout).toContain('run 2 more with useless mutate --max 0');
  expect(readReport(repo.root).sample).toEqual({ covered: 5, filtered: false });
  expect(runs()).toBe(6);
  expect(Object.values(outcomes(readReport(repo.root))).map((killers) => killers.length > 0)).toEqual([
    true,
    true,
    true,
  ]);
});
