/**
 * A temporary copy of the repository. Mutants are written only there, so a killed run cannot leave one in the user's
 * tree.
 */
import { hash } from 'node:crypto';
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
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { InputError } from '../../shared/errors.js';
import { pathBelow } from './paths.js';
import { causeOf } from './read-input.js';

/** `top` is the repository, `root` the package in it, and `prefix` the path from one to the other. */
interface Tree {
  root: string;
  top: string;
  prefix: string;
}

export interface WorkingCopy<Of extends Tree = Tree> {
  /** The user's own tree, to list and read. */
  checkout: Of;
  /** The copy of the root. The rest of the repository is around it, for packages that depend on their siblings. */
  root: string;
  /** A folder outside the copy for journals and reports. It is kept until a run succeeds. */
  state: string;
  /** Replaces a file of the copy, given relative to the root. */
  write(file: string, text: string): void;
}

/**
 * Runs `work` in a copy, which is removed when `work` succeeds. After a failure the copy is kept if it has any state.
 * `resume` reuses that state and SwiftPM's `.build`, and restores every file that differs from the user's.
 */
export async function withWorkingCopy<Of extends Tree, Result>(
  checkout: Of,
  { command, resume }: { command: string; resume: boolean },
  work: (copy: WorkingCopy<Of>) => Promise<Result>,
): Promise<Result> {
  const home = lockTempFolder(checkout.root, command);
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

function makeCopy<Of extends Tree>(checkout: Of, home: string, resume: boolean): WorkingCopy<Of> {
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

/** Creates and locks the temporary folder for this command and root. */
function lockTempFolder(root: string, command: string): string {
  const user = process.getuid?.();
  const key = hash('sha256', `${user}:${root}`).slice(0, 12);
  const home = join(tmpdir(), `useless-${command}-${key}`);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // The name is predictable and code in this folder gets run, so another user must not own it.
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

function lockOf(home: string): string {
  return join(home, 'pid');
}

interface Mirror {
  /** All three are absolute real paths. */
  from: string;
  to: string;
  /** The temporary folder that contains `to`. It is skipped if it lies inside `from`. */
  skip: string;
}

/** Git history, Stryker's sandbox and virtual environments are neither copied nor removed from the copy. */
const NOT_COPIED = new Set(['.git', '.stryker-tmp', '.venv', '.tox', '.nox']);
/** Tools write their caches here, so the copy has its own. */
const PACKAGE_CACHES = /^\.(cache|tmp|vite.*)$/;
const OWNER_WRITES = 0o200;

/**
 * Syncs the copy, touching only files that differ, so that incremental builds stay valid. Ignored files are copied too:
 * tests often need generated code, a built sibling package or a `.env`.
 */
function mirrorFolder(mirror: Mirror, folder = ''): void {
  const all = entriesOf(join(mirror.from, folder));
  const entries = all.filter(({ name }) => !isNotCopied(name, all));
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
function isNotCopied(name: string, siblings: Dirent[]): boolean {
  return NOT_COPIED.has(name) || (name === '.build' && siblings.some((entry) => entry.name === 'Package.swift'));
}

/** An unreadable folder, such as a database volume, counts as empty: the tests cannot read it either. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Creates the folder, and removes its symlinks and any entry that the original lacks. */
function prepareFolder(folder: string, wanted: Dirent[]): void {
  mkdirSync(folder, { recursive: true });
  const originals = new Map(wanted.map((entry) => [entry.name, entry]));
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const original = originals.get(entry.name);
    const isSameKind = entry.isDirectory() ? original?.isDirectory() : entry.isFile() && original?.isFile();
    if (!isSameKind && !isNotCopied(entry.name, wanted)) rmSync(join(folder, entry.name), { recursive: true });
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
  for (const { name } of entriesOf(join(mirror.from, folder))) {
    if (name.startsWith('@')) linkPackages(mirror, join(folder, name));
    else if (!PACKAGE_CACHES.test(name) && !NOT_COPIED.has(name)) link(mirror, join(folder, name));
  }
}

/** A link to a copied file or folder points to the copy. A link to any other folder keeps its target. */
function link({ from, to }: Mirror, path: string): void {
  if (!existsSync(join(from, path))) return;
  const target = realpathSync.native(join(from, path));
  const inside = pathBelow(from, target);
  const isCopied = inside !== null && !inside.split('/').includes('node_modules');
  const stats = statSync(target);
  // Stryker edits files in place, and would write through a link.
  if (stats.isFile() && !isCopied) copyIfChanged(target, join(to, path));
  // Windows lets any user make a junction, and other systems ignore the type.
  else symlinkSync(isCopied ? join(to, inside) : target, join(to, path), stats.isFile() ? 'file' : 'junction');
}
