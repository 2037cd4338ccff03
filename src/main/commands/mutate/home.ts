/** The temporary folder of a root's runs, which one run holds at a time. */
import { hash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { causeOf } from '../../system/read-input.js';

export function claimHome(root: string): string {
  const user = process.getuid?.();
  const key = hash('sha256', `${user}:${root}`).slice(0, 12);
  const home = join(tmpdir(), `useless-mutate-${key}`);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // The name can be foreseen, and code in this folder gets run.
    const stats = lstatSync(home);
    if (!stats.isDirectory() || stats.uid !== (user ?? stats.uid)) throw new Error('it is not a folder of yours');
  } catch (error) {
    throw new InputError(`cannot work in ${home}: ${causeOf(error)}. Set TMPDIR to another folder.`);
  }
  const lock = lockOf(home);
  const holder = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
  if (holder > 0 && holder !== process.pid && isRunning(holder)) {
    throw new InputError(`process ${holder} is already mutating ${root}. If it is not, delete ${lock}.`);
  }
  writeFileSync(lock, String(process.pid));
  return realpathSync.native(home);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function lockOf(home: string): string {
  return join(home, 'pid');
}
