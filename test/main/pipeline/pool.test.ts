import { expect, test } from 'vitest';
import { withPool } from '../../../src/main/pipeline/pool.js';

const entry = new URL('./fixtures/moody-thread.js', import.meta.url);

function outcomes(files, options, text = '') {
  return withPool({ entry, ...options }, (extract) =>
    Promise.all(files.map((file) => extract({ file, text }).catch((error) => error.message))),
  );
}

const THREAD_ID = expect.stringMatching(/^\d+$/);

test.each([1, 3])('a throw or a crash costs that file only, on %i threads', async (jobs) => {
  expect(await outcomes(['a', 'throws', 'b', 'exits', 'exits', 'c'], { jobs }, 'x'.repeat(300_000))).toEqual([
    THREAD_ID,
    'bad tree',
    THREAD_ID,
    'worker exited with code: 7',
    'worker exited with code: 7',
    THREAD_ID,
  ]);
});

test('a hang costs that file only, though others waited behind it for longer than the limit', async () => {
  expect(await outcomes(['hangs', 'a'], { jobs: 1, timeLimitMs: 4000 })).toEqual(['no result after 4 s', THREAD_ID]);
});

test('little text is read on one thread, however many are allowed', async () => {
  const threads = await outcomes([...'abcdefgh'], { jobs: 8 }, 'it()');
  expect(threads).toEqual(Array(8).fill(threads[0]));
});

test('a file that makes the real extractor throw leaves the next one a fresh thread', async () => {
  const options = { testSide: true, ast: true };
  const [broken, next] = await withPool({ jobs: 1 }, (extract) =>
    Promise.allSettled([[], 'it("works", () => {})'].map((text) => extract({ file: 'a.js', text, options }))),
  );
  expect(broken.status).toBe('rejected');
  expect(JSON.parse(next.value).blocks).toMatchObject([{ title: 'works' }]);
});
