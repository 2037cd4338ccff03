/** The two ways to learn which files a checkout has: ask git, or walk the folder. */
import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../../store/records.js';
import { causeOf } from '../read-input.js';
import { entriesOf, type GitResult } from './git.js';

export interface Listing {
  files: string[];
  problems: Problem[];
}

const NEVER_ENTERED = ['.git', 'node_modules', '.stryker-tmp', '.venv', '.tox', '.nox', 'site-packages'];
/** A virtual environment can have any name, but always has this file at its top. */
const VENV_MARKER = 'pyvenv.cfg';
const SUBMODULE_MODE = '160000';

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
export function parseListing(top: string, result: GitResult): Listing {
  const listed = new Set<string>();
  const doubtful = new Set<string>();
  for (const entry of entriesOf(result)) {
    const isUntracked = entry.startsWith('?');
    const path = entry.slice(isUntracked ? 2 : entry.indexOf('\t') + 1);
    const isOtherRepository = isUntracked ? path.endsWith('/') : entry.startsWith(SUBMODULE_MODE, 2);
    if (!isOtherRepository) listed.add(path);
    // R is deleted, or in a folder that cannot be read. S is outside a sparse checkout, or only marked as such.
    if (entry.startsWith('R') || entry.startsWith('S')) doubtful.add(path);
  }
  for (const path of doubtful) if (!existsSync(join(top, path))) listed.delete(path);

  const unopened = [...result.stderr.matchAll(/could not open directory '(.*)\/': (.*)/g)];
  return {
    files: withoutInstalled([...listed]),
    problems: unopened.map(([, folder = '', cause = '']) => unreadFolder(folder, cause.toLowerCase())),
  };
}

/** Installed packages get committed now and then, and are still not the project's own. */
function withoutInstalled(files: string[]): string[] {
  const venvs = files.filter((file) => file.endsWith(`/${VENV_MARKER}`)).map((f) => f.slice(0, -VENV_MARKER.length));
  const installed = new RegExp(`(^|/)(${NEVER_ENTERED.join('|').replaceAll('.', '\\.')})/`);
  return files.filter((file) => !installed.test(file) && !venvs.some((venv) => file.startsWith(venv)));
}

/** Lists symlinks without following them, as git does. Glob libraries drop those, and hide unreadable folders. */
export function walk(top: string): Listing {
  const listing: Listing = { files: [], problems: [] };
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
    }
  }
  return listing;
}

function unreadFolder(folder: string, cause: string): Problem {
  return { file: folder, kind: 'unread', line: null, cause: `cannot open the folder: ${cause}`, hidesTests: true };
}
