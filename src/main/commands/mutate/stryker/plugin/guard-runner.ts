/** Stands between Stryker and its test runner, to record why a first run failed, which Stryker only logs. */
import { writeFileSync } from 'node:fs';
import { adaptJest } from './jest.js';
import { fromRoot, type Job, type Obstacle, stateFiles } from './job.js';
import { type DryRunResult, TEST_FAILED, type TestRunner } from './stryker-api.js';

interface VitestFile {
  filepath: string;
  tasks: unknown[];
  result?: { state: string; errors?: { message: string }[] };
}

type AnyRunner = TestRunner & { ctx?: { state?: { getFiles(): VitestFile[] } } };

export function guardRunner(runner: AnyRunner, name: string, job: Job): TestRunner {
  if (name === 'jest') adaptJest(runner);
  const dryRun = runner.dryRun.bind(runner);
  runner.dryRun = async (options) => {
    const result = await dryRun(options);
    const obstacle = obstacleIn(result, runner);
    if (!obstacle) return result;
    writeFileSync(stateFiles(job.state).obstacle, JSON.stringify(obstacle));
    return { status: 'error', errorMessage: 'The tests do not pass.' };
  };
  return runner;
}

function obstacleIn({ status, tests = [], errorMessage }: DryRunResult, runner: AnyRunner): Obstacle | null {
  if (status === 'error') return { cause: String(errorMessage) };
  const failed = tests.filter((test) => test.status === TEST_FAILED);
  const failing = [
    ...failed.map(({ fileName, name }) => (fileName ? `${fromRoot(fileName)}: ${name}` : name)),
    ...unloadedVitestFiles(runner),
  ];
  return failing.length > 0 ? { failing } : null;
}

/** A file that throws as it loads has no tests, so Stryker would take it for green. */
function unloadedVitestFiles({ ctx }: AnyRunner): string[] {
  const unloaded = (ctx?.state?.getFiles() ?? []).filter(({ result, tasks }) => result?.state === 'fail' && !tasks[0]);
  return unloaded.map(
    ({ filepath, result }) => `${fromRoot(filepath)} does not load (${result?.errors?.[0]?.message.split('\n')[0]})`,
  );
}
