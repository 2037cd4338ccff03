import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resumed } from '../../../../src/main/commands/read/result.js';
import { ResultsFile } from '../../../../src/main/commands/read/results-file.js';
import { makeRepo } from '../../../support/repo.js';
import { read } from './stand-ins.js';

const BUILT = new URL('../../../../dist/main/commands/read/results-file.js', import.meta.url);
const ROW = { file: 'a.test.js', score: 1, finding: 'clean', reasons: [] };
const newPath = () => join(makeRepo({}, { git: false }).root, 'reads.json');
const ratingsOf = ({ reads }) => reads.map(({ rating }) => rating);

/** Opens the file as a run does, and gives the function that adds one read of its question. */
function startRun(path: string, key: string) {
  const file = new ResultsFile(path);
  const result = resumed(ROW, { key }, file.stored[0]);
  return (...ratings: number[]) => {
    result.reads.push(...ratings.map((rating) => read(rating)));
    return file.add([result]);
  };
}

test('runs that read one file keep every read once, equal ones too', async () => {
  const path = newPath();
  await startRun(path, 'same')(5);
  const [first, second, other] = [startRun(path, 'same'), startRun(path, 'same'), startRun(path, 'other')];
  await first(10);
  await second(10);
  await other(90);
  await first(30);
  await second();
  const [entry] = new ResultsFile(path).stored;
  expect([ratingsOf(entry), entry.rating, entry.earlier.map(ratingsOf)]).toEqual([[5, 10, 10, 30], 10, [[90]]]);
});

test('processes that save at once lose nothing, and leave no lock', async () => {
  const path = newPath();
  const program = `import { ResultsFile } from '${BUILT}';
    import { resumed } from '${new URL('result.js', BUILT)}';
    const file = new ResultsFile(process.argv[1]);
    const result = resumed(${JSON.stringify(ROW)}, { key: 'same' }, file.stored[0]);
    for (let count = 0; count < 25; count++) {
      result.reads.push(${JSON.stringify(read())});
      await file.add([result]);
    }`;
  const runs = [1, 2, 3].map(() => spawn(process.execPath, ['--input-type=module', '-e', program, path]));
  expect(await Promise.all(runs.map((run) => once(run, 'exit')))).toEqual(runs.map(() => [0, null]));
  expect(new ResultsFile(path).stored[0].reads).toHaveLength(75);
  expect(readdirSync(join(path, '..'))).toEqual(['reads.json']);
});

test('the lock of a killed run is taken over', async () => {
  const path = newPath();
  const lock = join(path, '../.reads.json.lock');
  mkdirSync(lock);
  const lately = new Date(Date.now() - 4800);
  utimesSync(lock, lately, lately);
  await startRun(path, 'same')(5);
  expect(new ResultsFile(path).stored.map(ratingsOf)).toEqual([[5]]);
});
