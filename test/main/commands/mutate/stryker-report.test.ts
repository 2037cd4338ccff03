import { expect, test } from 'vitest';
import { hasVerdict, noVerdictError, verdictWarning } from '../../../../src/main/commands/mutate/report.js';
import { adaptJest } from '../../../../src/main/commands/mutate/stryker/plugin/jest.js';
import { failureOf, finishReport } from '../../../../src/main/commands/mutate/stryker/report.js';
import { makeRepo } from '../../../support/repo.js';

test('a run that ended before every covering test had run is no verdict', () => {
  const mutants = [
    { id: '0', status: 'Killed', coveredBy: ['a', 'b'], killedBy: ['a'], testsCompleted: 2 },
    { id: '1', status: 'Killed', coveredBy: ['a', 'b'], killedBy: ['a'], testsCompleted: 1 },
    { id: '2', status: 'Survived', coveredBy: ['a'], testsCompleted: 0 },
    { id: '3', status: 'Timeout', coveredBy: ['a'] },
  ];
  const finished = finishReport({ files: { 'a.js': { mutants } } }, '/app').files['a.js'].mutants;
  expect(finished.map(({ status, killedBy, statusReason }) => [status, killedBy, statusReason])).toEqual([
    ['Killed', ['a'], undefined],
    ['RuntimeError', undefined, 'The run ended after 1 of 2 covering tests.'],
    ['RuntimeError', undefined, 'The run ended after 0 of 1 covering tests.'],
    ['Timeout', undefined, undefined],
  ]);
});

test('mutants without a verdict are counted by cause', () => {
  const unrun = (id, ...coveredBy) => ({ id, status: 'Survived', coveredBy, testsCompleted: 0 });
  const crashed = { id: '2', status: 'RuntimeError', coveredBy: ['a'], statusReason: 'Out of memory\n  at worker' };
  const finish = (...mutants) => finishReport({ files: { 'a.js': { mutants } } }, '/app');
  const causes =
    '2 crashed or cut short (The run ended after 0 of 1 covering tests); 1 crashed or cut short (Out of memory).';
  const failed = [unrun('0', 'a'), unrun('1', 'a', 'b'), crashed];
  const survived = { id: '3', status: 'Survived', coveredBy: ['a'] };
  expect([finish(...failed), finish(...failed, survived)].map(hasVerdict)).toEqual([false, true]);
  expect(noVerdictError(finish(...failed)).message).toContain(causes);
  expect(verdictWarning(finish(...failed, survived))).toBe(
    `3 mutants got no verdict, so the report is a sample: ${causes}`,
  );
  expect(verdictWarning(finish(survived))).toBeNull();
});

const UNLOADED =
  '\u001b[33m10:00:00 (7) WARN PluginLoader\u001b[39m Error during loading "x" plugin:\n  No module y\nRequire stack:\n- z\n';
const stopped = (cause) =>
  `10:00:01 (7) ERROR Stryker Unexpected error: Could not inject [class A] -> [class B]. Cause: ${cause}\n    at f`;

test.each([
  [UNLOADED + stopped('Cannot find Reporter plugin "useless".'), 'a plugin of Stryker does not load: No module y. The'],
  [UNLOADED + stopped('You need a newer runner.'), 'Stryker stopped: You need a newer runner. The'],
])("the cause is taken from Stryker's log, case %#", (log, message) => {
  const { root } = makeRepo({}, { git: false });
  expect(failureOf({ root, state: root, checkout: { root } }, log, 1000).message).toContain(message);
});

/** Stands in for Stryker's Jest runner: each file of the project at hand holds one test, which kills any mutant. */
function fakeJest(projects) {
  const files = () =>
    runner.jestConfig.roots.filter(
      (file) => !runner.jestConfig.testPathIgnorePatterns?.some((pattern) => new RegExp(pattern).test(file)),
    );
  const runner = {
    jestConfig: { rootDir: '/app', projects },
    dryRun: async () => ({ status: 'complete', tests: files().map((fileName) => ({ fileName })) }),
    mutantRun: async () => ({ status: 'killed', killedBy: files(), nrOfTests: files().length }),
  };
  adaptJest(runner);
  return runner;
}

test("Jest's projects run in turn, and a mutant loads only the files that cover it", async () => {
  const runner = fakeJest([
    { roots: ['/app/[a].js', '/app/a.js'] },
    { roots: ['/app/b.js'] },
    { roots: ['/app/c.js'] },
  ]);
  const { tests } = await runner.dryRun({});
  expect(tests.map(({ project }) => project)).toEqual([0, 0, 1, 2]);
  expect(await runner.mutantRun({ places: [tests[0], tests[3]] })).toEqual({
    status: 'killed',
    killedBy: ['/app/[a].js', '/app/c.js'],
    nrOfTests: 2,
  });
});

test('Jest projects given by path are refused with the way forward', async () => {
  expect(await fakeJest(['packages/*']).dryRun({})).toEqual({
    status: 'error',
    errorMessage: expect.stringContaining('Mutate each with --root'),
  });
});
