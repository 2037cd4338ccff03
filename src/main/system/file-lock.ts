/** Locks a file for a read-modify-write, so that concurrent runs do not lose each other's changes. */
import { basename, dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { isStream, targetOf } from './paths.js';
import { cannotWrite } from './write-output.js';

/** The lock of a run that was killed is taken over after this long. */
const STALE_MS = 5000;
const WAITING = { retries: 1200, minTimeout: 20, maxTimeout: 100, randomize: true };

// proper-lockfile exits on SIGXFSZ unless there is another listener. A file size limit should be a write error.
process.on('SIGXFSZ', () => {});

export async function whileLocked(path: string, work: () => Promise<void>): Promise<void> {
  if (isStream(path)) return work();
  const target = targetOf(path);
  const release = await lock(target, {
    lockfilePath: join(dirname(target), `.${basename(target)}.lock`),
    realpath: false,
    stale: STALE_MS,
    retries: WAITING,
    // By default this throws from a timer, which would lose the work under way.
    onCompromised() {},
  }).catch((error) => {
    throw cannotWrite(path, error);
  });
  try {
    await work();
  } finally {
    // A lock that cannot be removed goes stale.
    await release().catch(() => {});
  }
}
