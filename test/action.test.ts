/** Runs the shell steps of action.yml as a runner would, with the built command in place of the action's own build. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readArguments } from '../src/main/commands/command.js';
import { review } from '../src/main/commands/review/command.js';
import { cartTest, SHOP, WEAK } from './main/commands/review/support.js';
import { CLI } from './support/cli.js';
import { makeRepo } from './support/repo.js';

const own = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
const { inputs, runs } = parse(own('action.yml'));
const [inspect, run] = runs.steps.filter((step) => step.run);

function runStep(step, cwd: string, given = {}, { program = `await import('${pathToFileURL(CLI)}');`, env = {} } = {}) {
  const action = makeRepo(
    { 'scripts/action.sh': own('scripts/action.sh'), 'scripts/run-from-clone.mjs': program, written: '' },
    { git: false },
  ).root;
  const values = Object.entries(step.env).map(([name, expression]) => {
    const input = /^\$\{\{ inputs\.(\w+) \}\}$/.exec(expression)?.[1];
    return [name, input ? (given[input] ?? inputs[input].default) : ''];
  });
  const written = join(action, 'written');
  const runner = {
    PATH: process.env.PATH,
    GITHUB_ACTION_PATH: action,
    GITHUB_OUTPUT: written,
    GITHUB_STEP_SUMMARY: written,
  };
  const { status, stdout } = spawnSync('bash', ['-eo', 'pipefail', '-c', step.run], {
    cwd,
    encoding: 'utf8',
    env: { ...runner, ...Object.fromEntries(values), ...env },
  });
  return { status, stdout, written: readFileSync(written, 'utf8') };
}

test('it fetches the base of a shallow checkout, annotates, writes the summary and fails', () => {
  const origin = makeRepo(SHOP, { commit: true });
  origin.git('switch', '--quiet', '--create', 'topic');
  origin.write({ 'test/cart.test.js': cartTest(WEAK) });
  origin.commit();
  const workspace = makeRepo({}, { git: false });
  expect(runStep(inspect, workspace.root).written).toBe('has-checkout=false\nhas-node=true\n');
  workspace.git('clone', '--quiet', '--depth=1', `file://${origin.root}`, '.');
  expect(runStep(inspect, workspace.root).written).toContain('has-checkout=true');

  expect(runStep(run, workspace.root, {}, { env: { GITHUB_BASE_REF: 'main' } })).toEqual({
    status: 1,
    stdout: expect.stringContaining('::error file=test/cart.test.js,line=4,'),
    written: expect.stringContaining('| **weakened** (gates) | `test/cart.test.js:4` |'),
  });
});

test('an input reaches the command as one argument, and a mistyped switch is refused', () => {
  expect(runs.steps.filter((step) => step.run?.includes('${{'))).toEqual([]);
  const { root } = makeRepo(SHOP, { commit: true });
  const program = 'console.log(JSON.stringify(process.argv.slice(2)));';
  const base = 'a b"; $(echo c) `echo d`';
  const { stdout } = runStep(run, root, { base, check: 'false', strict: 'true' }, { program });
  expect(JSON.parse(stdout)).toEqual(['review', '--root=.', '--strict', `--base=${base}`, '--format', 'github']);
  expect(runStep(run, root, { check: 'yes' }, { program })).toMatchObject({
    status: 2,
    stdout: '::error::The input check must be true or false.\n',
  });
});

test('the pre-commit hook gates what is staged, even when files are only deleted', () => {
  const hook = parse(own('.pre-commit-hooks.yaml')).find(({ id }) => id === 'useless-review');
  const [script, ...args] = hook.entry.split(' ');
  expect(own(script)).toMatch(/^#!/);
  expect(readArguments(review, args).flags).toMatchObject({ staged: true, check: true });
  expect(hook).toMatchObject({ always_run: true, pass_filenames: false });
});
