import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { withLoggedProgress, withProgress } from '../../../src/main/output/print.js';

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function shownDuring(ms, isTTY, run = withProgress) {
  let shown = '';
  const write = (text) => {
    shown += text;
  };
  const work = async (show) => {
    show('Reading 3 of 9 files');
    vi.advanceTimersByTime(ms);
  };
  await run(work, { isTTY, columns: 15, write });
  vi.advanceTimersByTime(5000);
  return shown;
}

test('long work gets one line that fits, and is wiped', async () => {
  expect(await shownDuring(3000, true)).toBe('\rReading 3 of 9\x1b[K\r\x1b[K');
});

test('short work shows nothing', async () => {
  expect(await shownDuring(200, true)).toBe('');
});

test('a pipe gets nothing', async () => {
  expect(await shownDuring(3000, false)).toBe('');
});

test('work that takes hours gives a log a whole line each minute, and none after its end', async () => {
  expect(await shownDuring(178_000, false, withLoggedProgress)).toBe(
    'useless: progress: Reading 3 of 9 files\n'.repeat(2),
  );
});
