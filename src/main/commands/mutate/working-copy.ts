/** Mutants are only ever written to a copy, so not even a killed run can leave one in the user's tree. */

import { hash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { type Checkout, openCheckout } from '../../checkout/checkout.js';
import { pathBelow } from '../../system/paths.js';
import { causeOf } from '../../system/read-input.js';
import { mirrorFolder } from './mirror.js';
import type { MutateOptions } from './options.js';

export interface WorkingCopy {
  /** The user's own tree, to list and read. */
  checkout: Checkout;
  /** The copy of the root. The rest of the repository is around it, for packages that depend on their siblings. */
  root: string;
  /** A folder outside the copy for journals and reports. It lasts until the run has finished. */
  state: string;
  /** Replaces a file of the copy, given relative to the root. */
  write(file: string, text: string): void;
}

/**
 * The copy has one place for each root, and is removed when `work` succeeds. Once it has state it outlasts a
 * failure, and `resume` keeps that state and its `.build`, while putting back every file that differs from the user's.
 */
export async function withWorkingCopy<Result>(
  { root, resume }: Pick<MutateOptions, 'root' | 'resume'>,
  work: (copy: WorkingCopy) => Promise<Result>,
): Promise<Result> {
  const checkout = await openCheckout(root);
  const home = claimHome(checkout.root);
  let isFinished = false;
  try {
    const result = await work(makeCopy(checkout, home, resume));
    isFinished = true;
    return result;
  } finally {
    const state = join(home, 'state');
    const isWorthKeeping = !isFinished && existsSync(state) && readdirSync(state).length > 0;
    rmSync(isWorthKeeping ? lockOf(home) : home, { recursive: true, force: true });
  }
}

function makeCopy(checkout: Checkout, home: string, resume: boolean): WorkingCopy {
  const [state, copies] = [join(home, 'state'), join(home, 'copy')];
  // SwiftPM names a package after its folder.
  const top = join(copies, basename(checkout.top));
  try {
    if (!resume) for (const folder of [state, copies]) rmSync(folder, { recursive: true, force: true });
    mkdirSync(state, { recursive: true });
    mirrorFolder({ from: checkout.top, to: top, skip: home });
  } catch (error) {
    throw new InputError(`cannot copy ${checkout.top} to ${home}: ${causeOf(error)}. Set TMPDIR to another folder.`);
  }
  const root = join(top, checkout.prefix, '.');
  const write = (file: string, text: string) => {
    const path = realpathSync.native(join(root, file));
    if (pathBelow(top, path) === null) throw new InputError(`cannot mutate ${file}: it links out of the repository.`);
    writeFileSync(path, text);
  };
  return { checkout, root, state, write };
}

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
