/** Where a root lies in its repository. It is known before the scan, and without starting git. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { InputError } from '../../shared/errors.js';
import { pathBelow } from '../system/paths.js';
import { causeOf } from '../system/read-input.js';
import { nearestRepository } from './checkout.js';

export interface Place {
  /** An absolute real path, like `top`. */
  root: string;
  /** Git's top level, or `root` outside git. */
  top: string;
  /** The way from `top` to `root`: '' or 'packages/a/'. */
  prefix: string;
}

export function placeOf(given: string, source = '--root'): Place {
  let root: string;
  try {
    root = realpathSync.native(given);
    if (!statSync(root).isDirectory()) throw new Error('not a directory');
  } catch (error) {
    throw new InputError(`cannot scan the root ${given}: ${causeOf(error)}. Give ${source} a folder.`);
  }
  const top = nearestRepository(root) ?? root;
  return { root, top, prefix: root === top ? '' : `${pathBelow(top, root)}/` };
}

/** A path of a report, which is relative to the root, as the repository knows it. */
export function repoPath({ prefix }: Place, shown: string): string {
  return posix.join(prefix, shown);
}

/** Whether the repository has this settings file. The user did not name it, so it must not lead elsewhere. */
export function hasOwnFile({ top }: Place, path: string): boolean {
  if (!existsSync(path)) return false;
  if (pathBelow(top, realpathSync.native(path)) !== null && statSync(path).isFile()) return true;
  throw new InputError(`cannot read ${path}: it is not a regular file inside the repository.`);
}
