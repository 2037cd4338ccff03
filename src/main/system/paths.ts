/** What a path refers to: its place below a folder, the target of its links, and the kind of file. */
import { type BigIntStats, fstatSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

/** The folders that `/dev/stdout` and `/dev/fd/3` resolve to. */
const DESCRIPTORS = /^\/(?:dev|proc\/\d+(?:\/task\/\d+)?)\/fd$/;
const MAX_LINKS = 40;

/** The way from a folder down to an absolute path, with forward slashes; null if the path lies elsewhere. */
export function pathBelow(folder: string, path: string): string | null {
  const way = relative(folder, path);
  const steps = way.split(sep);
  return steps[0] === '..' || isAbsolute(way) ? null : steps.join('/');
}

/** The real path that a write to `path` would reach. Unlike `realpath`, it also follows a link to a missing file. */
export function targetOf(path: string): string {
  let target = path;
  try {
    for (let links = 0; links < MAX_LINKS; links++) {
      const folder = realpathSync.native(dirname(target));
      target = join(folder, basename(target));
      if (DESCRIPTORS.test(folder) || !lstatSync(target).isSymbolicLink()) break;
      const next = readlinkSync(target);
      // Not `join`, which would collapse ".." without resolving a symlinked folder before it.
      target = isAbsolute(next) ? next : folder + sep + next;
    }
  } catch {
    // The file does not exist yet. If its folder is missing too, the write reports that.
  }
  return target;
}

export function isStream(path: string): boolean {
  return statsOf(path)?.isFile() === false || DESCRIPTORS.test(dirname(targetOf(path)));
}

export function statsOf(file: string | number): BigIntStats | null {
  try {
    return typeof file === 'number' ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return null;
  }
}

export function isSameFile(a: BigIntStats | null, b: BigIntStats | null): boolean {
  return a !== null && b !== null && a.ino === b.ino && a.dev === b.dev;
}
