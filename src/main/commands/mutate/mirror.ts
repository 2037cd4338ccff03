/** Makes one folder the same as another, touching only what differs, so that a build in it stays fresh. */
import {
  chmodSync,
  constants,
  copyFileSync,
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathBelow } from '../../system/paths.js';

interface Mirror {
  /** An absolute real path, like the others. */
  from: string;
  to: string;
  /** The folder around `to`, which can itself lie inside the original. */
  skip: string;
}

/** History, builds and environments are neither copied nor removed from the copy. */
const LEFT_ALONE = new Set(['.git', '.stryker-tmp', '.venv', '.tox', '.nox']);
/** Tools write their caches here, so the copy has its own. */
const PACKAGE_CACHES = /^\.(cache|tmp|vite.*)$/;
const OWNER_WRITES = 0o200;

/** Ignored files come too: tests often need generated code, a built sibling package or a `.env`. */
export function mirrorFolder(mirror: Mirror, folder = ''): void {
  const all = readable(join(mirror.from, folder));
  const entries = all.filter(({ name }) => !isLeftAlone(name, all));
  prepareFolder(join(mirror.to, folder), entries);
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (join(mirror.from, path) === mirror.skip) continue;
    if (entry.name === 'node_modules') linkPackages(mirror, path);
    else if (entry.isDirectory()) mirrorFolder(mirror, path);
    else if (entry.isSymbolicLink()) link(mirror, path);
    else if (entry.isFile()) copyIfChanged(join(mirror.from, path), join(mirror.to, path));
  }
}

/** `.build` is SwiftPM's output beside a manifest, and elsewhere often holds build scripts. */
function isLeftAlone(name: string, siblings: Dirent[]): boolean {
  return LEFT_ALONE.has(name) || (name === '.build' && siblings.some((entry) => entry.name === 'Package.swift'));
}

/** What the user cannot read, such as a database's volume, their tests cannot read either. */
function readable(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Leaves a real folder that holds nothing but real files and folders which the original has too. */
function prepareFolder(folder: string, wanted: Dirent[]): void {
  mkdirSync(folder, { recursive: true });
  const originals = new Map(wanted.map((entry) => [entry.name, entry]));
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const original = originals.get(entry.name);
    const isSameKind = entry.isDirectory() ? original?.isDirectory() : entry.isFile() && original?.isFile();
    if (!isSameKind && !isLeftAlone(entry.name, wanted)) rmSync(join(folder, entry.name), { recursive: true });
  }
}

function copyIfChanged(original: string, copy: string): void {
  const { size, mode } = statSync(original);
  const hasSameSize = lstatSync(copy, { throwIfNoEntry: false })?.size === size;
  if (hasSameSize && readFileSync(original).equals(readFileSync(copy))) return;
  try {
    copyFileSync(original, copy, constants.COPYFILE_FICLONE);
    chmodSync(copy, mode | OWNER_WRITES);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
  }
}

/** One link for each package, so that a workspace's own packages resolve to their copies. */
function linkPackages(mirror: Mirror, folder: string): void {
  prepareFolder(join(mirror.to, folder), []);
  for (const { name } of readable(join(mirror.from, folder))) {
    if (name.startsWith('@')) linkPackages(mirror, join(folder, name));
    else if (!PACKAGE_CACHES.test(name) && !LEFT_ALONE.has(name)) link(mirror, join(folder, name));
  }
}

/** A link to something that is copied leads to the copy; one to any other folder leads where it did. */
function link({ from, to }: Mirror, path: string): void {
  if (!existsSync(join(from, path))) return;
  const target = realpathSync.native(join(from, path));
  const inside = pathBelow(from, target);
  const isCopied = inside !== null && !inside.split('/').includes('node_modules');
  const stats = statSync(target);
  // Stryker rewrites files where they stand, and would write through a link.
  if (stats.isFile() && !isCopied) copyIfChanged(target, join(to, path));
  // Windows lets any user make a junction, and other systems ignore the type.
  else symlinkSync(isCopied ? join(to, inside) : target, join(to, path), stats.isFile() ? 'file' : 'junction');
}
