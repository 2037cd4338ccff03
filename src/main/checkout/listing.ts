/** The two ways to learn which files a checkout has: ask git, or walk the folder. */
import { type Dirent, existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../../shared/records.js';
import { causeOf } from '../system/read-input.js';

export interface Listing {
  files: string[];
  problems: Problem[];
  /** Those of `files` that are symlinks. */
  links: string[];
  /** Tracked files that a sparse checkout keeps off the disk. */
  sparse: string[];
  /** Folders that git does not enter. */
  submodules: string[];
  nestedRepositories: string[];
}

const NEVER_ENTERED = ['.git', 'node_modules', '.stryker-tmp', '.venv', '.tox', '.nox', 'site-packages'];
const IN_NEVER_ENTERED = new RegExp(`(^|/)(${NEVER_ENTERED.join('|').replaceAll('.', '\\.')})/`);
/** A virtual environment can have any name, but always has this file at its top. */
const VENV_MARKER = 'pyvenv.cfg';
const SUBMODULE_MODE = '160000';
const SYMLINK_MODE = '120000';

export const LIST_UNTRACKED = [
  'ls-files',
  '-z',
  '--others',
  '--exclude-standard',
  ...NEVER_ENTERED.map((name) => `--exclude=${name}`),
];

/** One process for tracked, untracked and deleted files, from the top level wherever it is started. */
export const LIST_ALL = [...LIST_UNTRACKED, '--cached', '--deleted', '--stage', '-t', '--full-name', '--', ':/'];

/** Reads the output of `LIST_ALL`: `? path` for an untracked file, else `tag mode hash stage<TAB>path`. */
export function parseListing(top: string, listed: string[], stderr: string): Listing {
  const entries = listed.map((entry) => {
    const isUntracked = entry.startsWith('?');
    const path = entry.slice(isUntracked ? 2 : entry.indexOf('\t') + 1);
    return { tag: entry.charAt(0), mode: isUntracked ? null : entry.slice(2, 8), path };
  });
  const isOwn = ownPaths(entries.map(({ path }) => path));
  const pathsWhere = (holds: (entry: (typeof entries)[number]) => boolean) =>
    [...new Set(entries.filter(holds).map(({ path }) => path))].filter(isOwn);

  // R is deleted, or in a folder that cannot be read. S is outside a sparse checkout, or only marked as such.
  const absent = new Set(pathsWhere(({ tag, path }) => 'RS'.includes(tag) && !existsSync(join(top, path))));
  const isFile = ({ mode, path }: (typeof entries)[number]) => mode !== SUBMODULE_MODE && !path.endsWith('/');
  const unopened = [...stderr.matchAll(/could not open directory '(.*)\/': (.*)/g)];
  return {
    files: pathsWhere((entry) => isFile(entry) && !absent.has(entry.path)),
    problems: unopened.map(([, folder = '', cause = '']) => unreadFolder(folder, cause.toLowerCase())),
    links: pathsWhere(({ mode, path }) => (mode === null || mode === SYMLINK_MODE) && isSymlink(join(top, path))),
    sparse: pathsWhere((entry) => isFile(entry) && entry.tag === 'S' && absent.has(entry.path)),
    submodules: pathsWhere(({ mode }) => mode === SUBMODULE_MODE),
    nestedRepositories: pathsWhere(({ path }) => path.endsWith('/')).map((path) => path.slice(0, -1)),
  };
}

export function isSymlink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Installed packages get committed now and then, and are still not the project's own. */
function ownPaths(files: string[]): (path: string) => boolean {
  const venvs = files.filter((file) => file.endsWith(`/${VENV_MARKER}`)).map((f) => f.slice(0, -VENV_MARKER.length));
  return (path) => !isInstalled(path) && !venvs.some((venv) => path.startsWith(venv));
}

export function isInstalled(path: string): boolean {
  return IN_NEVER_ENTERED.test(path);
}

/** Lists symlinks without following them, as git does. Glob libraries drop those, and hide unreadable folders. */
export function walk(top: string): Listing {
  const listing: Listing = { files: [], problems: [], links: [], sparse: [], submodules: [], nestedRepositories: [] };
  const folders = [''];
  for (const folder of folders) {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(join(top, folder), { withFileTypes: true });
    } catch (error) {
      listing.problems.push(unreadFolder(folder.slice(0, -1), causeOf(error)));
    }
    if (folder !== '' && entries.some(({ name }) => name === VENV_MARKER)) continue;
    for (const entry of entries) {
      if (NEVER_ENTERED.includes(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else listing.files.push(folder + entry.name);
      if (entry.isSymbolicLink()) listing.links.push(folder + entry.name);
    }
  }
  return listing;
}

function unreadFolder(folder: string, cause: string): Problem {
  return { file: folder, kind: 'unread', line: null, cause: `cannot open the folder: ${cause}`, hidesTests: true };
}
