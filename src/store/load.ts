import type { Database } from './database.js';
import type { RepoRecord } from './records.js';
import type { Signals } from './signals.js';

/** Stores what was observed of a repository, and compares its files. */
export async function loadRepo(database: Database, { name: repo, root, commit, files, problems }: RepoRecord) {
  await database.append('repos', [{ repo, root, commit }]);
  await database.append(
    'problems',
    problems.map((problem) => ({ ...problem, repo })),
  );
  await database.append(
    'files',
    files.map((file) => ({ ...file, repo, file: file.signals.file })),
  );
  await loadSignals(
    database,
    repo,
    files.map((file) => file.signals),
  );
  await database.run('likeness');
}

/** Stores one file with the likeness that its signals state. */
export async function loadLoneFile(database: Database, repo: string, signals: Signals) {
  const { file, similarTo } = signals;
  await database.append('files', [{ repo, file, reported: true }]);
  await database.append('likeness', [
    { ...signals, repo, similarFile: similarTo?.file, similarShare: similarTo?.share },
  ]);
  await loadSignals(database, repo, [signals]);
}

async function loadSignals(database: Database, repo: string, files: Signals[]) {
  const rows = files.flatMap((signals) =>
    [signals, ...(signals.units ?? [])].map((row, unit) => ({
      ...row,
      repo,
      file: signals.file,
      unit,
      helperExpects: row.helperExpects ?? 0,
      standalone: row.standalone ?? false,
      // Absent means an ordinary test; null means that only a run can tell.
      staticCases: 'staticCases' in row && row.staticCases !== undefined ? row.staticCases : 1,
    })),
  );
  await database.append('signals', rows);
  await database.append(
    'tests',
    rows.filter((row) => row.unit > 0),
  );
}
