/** The lines that a change adds, edits and deletes, as the diff of a pull request shows them. */
import { git, withoutFilters } from './git.js';
import type { Revisions } from './revisions.js';

/** `count` lines from `line` on replace `oldCount` lines. Where none are left, `line` is the one before the gap. */
export interface Hunk {
  oldLine: number;
  oldCount: number;
  line: number;
  count: number;
}

export interface FileDiff {
  /** Null for a file that is new, and for one that is deleted. */
  oldPath: string | null;
  path: string | null;
  hunks: Hunk[];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;
const PLAIN_PATCH = ['-p', '-U0', '-M', '--text', '--no-prefix', '--no-color', '--no-ext-diff', '--no-textconv'];
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const WHOLE_FILE: Hunk = { oldLine: 0, oldCount: 0, line: 1, count: Number.POSITIVE_INFINITY };

/** The diffs of the changed files that have the extension of one of `like`. Both names of a renamed file are among those. */
export async function diffsOf({ before, after, commit, index, paths }: Revisions, like: string[]): Promise<FileDiff[]> {
  const kinds = new Set(like.flatMap((path) => /\.\w+$/.exec(path)?.[0].replace(/^\.[cm]?[jt]sx?$/, '.*[jt]s*') ?? []));
  if (kinds.size === 0) return [];
  const args = [
    'diff-index',
    ...(index ? ['--cached'] : []),
    ...PLAIN_PATCH,
    commit,
    '--',
    ...[...kinds].map((kind) => `*${kind}`),
  ];
  const { stdout } = await git(after.top, args, await withoutFilters(after.top), index?.env);
  const diffs = stdout
    .split(/^diff --git .*\n/m)
    .slice(1)
    .map((patch): FileDiff => {
      const [header = ''] = patch.split(/^@@ /m, 1);
      return {
        oldPath: pathIn(/^(?:rename from|---) (.*)/m.exec(header)?.[1]),
        path: pathIn(/^(?:rename to|\+\+\+) (.*)/m.exec(header)?.[1]),
        hunks: [...patch.matchAll(HUNK)].map(([, oldLine, oldCount = 1, line, count = 1]) => ({
          oldLine: Number(oldLine),
          oldCount: Number(oldCount),
          line: Number(line),
          count: Number(count),
        })),
      };
    });
  const listed = new Set(diffs.map(({ path }) => path));
  const untracked = [...paths].filter((path) => after.files.has(path) && !before.files.has(path) && !listed.has(path));
  return [...diffs, ...untracked.map((path) => ({ oldPath: null, path, hunks: [WHOLE_FILE] }))];
}

/** Git ends a name that has a space with a tab, and quotes one that has unusual bytes as C does. */
function pathIn(written = '/dev/null'): string | null {
  const name = written.replace(/\t$/, '');
  if (name === '/dev/null') return null;
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\(?:(\d{3})|(.))/g, (_, octal, letter) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
