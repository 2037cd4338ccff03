import type { Churn } from '../../shared/signals.js';
import type { Checkout } from './checkout.js';
import { entriesOf, tryGit } from './git.js';

/** No path is a lone slash, so it can mark the start of a commit. */
const COMMIT_MARK = '/';

/** Each of the `no-` options overrides a setting that starts a program or needs the content of files. */
const LOG = [
  'log',
  '-z',
  '--name-only',
  '--root',
  '--no-merges',
  '--no-renames',
  '--no-show-signature',
  '--no-ext-diff',
  '--no-textconv',
  '--no-use-mailmap',
  '--no-color',
  '--encoding=UTF-8',
  `--format=tformat:${COMMIT_MARK}`,
  'HEAD',
  '--',
];

/** How often each test file and its source were committed, apart and together. Keyed by the test file. */
export async function readChurn(
  checkout: Checkout,
  pairs: { file: string; source: string | null }[],
): Promise<Map<string, Churn>> {
  const commits = await commitsByPath(
    checkout,
    pairs.flatMap(({ file, source }) => [file, source ?? file]),
  );
  return new Map(
    pairs.map(({ file, source }): [string, Churn] => {
      if (commits === null) return [file, { testCommits: null, sourceCommits: null, coChangeCommits: null }];
      const ofTest = [...(commits.get(file) ?? [])];
      const ofSource = source === null ? undefined : commits.get(source);
      const coChangeCommits = ofTest.filter((commit) => ofSource?.has(commit)).length;
      return [file, { testCommits: ofTest.length, sourceCommits: ofSource?.size ?? 0, coChangeCommits }];
    }),
  );
}

/** Commits are numbered as the log lists them. Null where there is no history to read, as in a clone without trees. */
async function commitsByPath(checkout: Checkout, paths: string[]): Promise<Map<string, Set<number>> | null> {
  if (!checkout.isGit) return null;
  const commits = new Map(paths.map((path) => [path, new Set<number>()]));
  if (checkout.commit === null || paths.length === 0) return commits;

  const log = await tryGit(checkout.top, LOG);
  if (!log.ok) return null;
  let commit = 0;
  for (const entry of entriesOf(log)) {
    if (entry === COMMIT_MARK) commit++;
    // A line break stands between the mark and a commit's first path.
    else commits.get(entry.startsWith('\n') ? entry.slice(1) : entry)?.add(commit);
  }
  return commits;
}
