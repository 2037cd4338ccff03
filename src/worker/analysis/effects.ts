import type { TextKind } from '../../shared/facts.js';

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|svelte|vue|astro|s?css|less|html|py|swift|cs|go|rs|rb|java|kt|sh|sql)\W*$/i;
const REPO_FILE = /(?:\.(?:mdx?|rst|ya?ml|toml|csproj)|\b(?:package|tsconfig)\.json|\b(?:Dockerfile|Makefile))\W*$/;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app|Sources|components|routes|scripts)(?:\/|$)/;
const DOCS_FOLDER = /(?:^|\/)(?:docs?|documentation|\.github)(?:\/|$)/;
const ANY_FILE = /\w\.\w{1,8}$/;
// Inputs, expected results and whatever a run produces.
const NOT_THE_PROJECT =
  /fixture|testdata|test-data|snapshot|golden|__mocks__|node_modules|(?:^|\/)\.(?!github)\w[\w-]*\/|(?:^|[/._-])(?:te?mp|dist|build|out|outputs?|inputs?|expected|actual|generated|coverage|samples?|cases|assets|resources)(?:[/._-]|$)/i;

/** Whether a path, given as its literal pieces in order, names text that the repository maintains. */
export function textKindOf(pieces: string[]): TextKind | undefined {
  const path = pieces.join('/').replace(/\\+/g, '/');
  if (NOT_THE_PROJECT.test(path) || MACHINE_PATH.test(path)) return undefined;
  if (SOURCE_FILE.test(path)) return 'source';
  if (REPO_FILE.test(path)) return 'repo';
  if (ANY_FILE.test(path)) return undefined;
  if (SOURCE_FOLDER.test(path)) return 'source';
  return DOCS_FOLDER.test(path) ? 'repo' : undefined;
}

/** A path that exists on one person's machine. */
export const MACHINE_PATH = /^(?:\/Users\/|\/home\/|\/Volumes\/|~\/|[A-Z]:[\\/]+Users[\\/])/;

/** Which tool a command line starts, among those that the score knows. */
export function toolOf(command: string): 'git' | 'python' | undefined {
  const program = /^\s*(?:\S*[\\/])?([\w.]+?)(?:\.exe)?(?:\s|$)/.exec(command)?.[1] ?? '';
  if (program === 'git') return 'git';
  return /^(?:python[\d.]*|uvx?|pytest|pip3?|poetry)$/.test(program) ? 'python' : undefined;
}

/** A shorter wait only yields to other threads and tasks. */
export const MIN_WAIT_MS = 10;
