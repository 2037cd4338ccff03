import { expect, test } from 'vitest';
import { adaptJest } from '../../src/main/mutate/stryker/plugin/jest.js';
import { finishReport } from '../../src/main/mutate/stryker/report.js';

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
