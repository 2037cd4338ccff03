import { sum } from '../shared/collections.js';
import type { RowSignals, Signals, UnitSignals } from '../shared/signals.js';
import { loadAudit, loadCarriedAudit } from './audit/audit.js';
import type { Database } from './database.js';
import type { RepoToStore } from './repos.js';

const VALUES_PER_ROW = 50;

/** Stores a repository's signals and audit facts. */
export async function loadRepo(database: Database, record: RepoToStore): Promise<void> {
  const { name, files, compared = [] } = record;
  const repo = () => name;
  const lines = sum([...files, ...compared], (file) => file.lineHashes.length);
  const rows = sum(files, (file) => 1 + unitsOf(file.signals).length);
  await database.expect(lines + VALUES_PER_ROW * rows);
  await database.append('repos', [record], { repo, stale: () => false });
  await database.append('left_out', record.leftOut, { repo });
  await database.append('lookups', record.lookups ?? [], { repo });
  await database.append('problems', record.problems, { repo });
  await database.append('proofs', record.proofs ?? [], { repo });
  await database.append('files', files, { repo, file: (file) => file.signals.file });
  await database.append('files', compared, { repo, reported: () => false });
  await loadSignals(
    database,
    name,
    files.map((file) => file.signals),
  );
  await loadAudit(database, name, files);
}

/** Computes how similar the files of a loaded repository are, which its scores depend on. */
export async function compareFiles(database: Database, repo: string): Promise<void> {
  // The query's joins are written in a good order, and searching for a better one takes longer than most runs of it.
  await database.execute("set disabled_optimizers = 'join_order'");
  await database.run('score/likeness', repo);
  await database.execute('reset disabled_optimizers');
}

/** Stores a single file. With no other files to compare, its similarity columns are copied from its signals. */
export async function loadLoneFile(database: Database, name: string, signals: Signals): Promise<void> {
  const repo = () => name;
  await database.append('files', [signals], { repo, reported: () => true });
  await database.append('likeness', [signals], {
    repo,
    similarFile: () => signals.similarTo?.file,
    similarShare: () => signals.similarTo?.share,
  });
  await loadSignals(database, name, [signals]);
  await loadCarriedAudit(database, name, signals);
}

async function loadSignals(database: Database, name: string, files: Signals[]): Promise<void> {
  const tests = files.flatMap((parent) => unitsOf(parent).map((row, i) => ({ row, file: parent.file, unit: i + 1 })));
  const all = [...files.map((row) => ({ row, file: row.file, unit: 0 })), ...tests];
  await database.appendKeyed<RowSignals>('signals', name, all, {
    helperExpects: (row) => row.helperExpects ?? 0,
    standalone: (row) => row.standalone ?? false,
  });
  // `staticCases` is absent for an ordinary test, and null when the number of cases is only known at run time.
  await database.appendKeyed('tests', name, tests, { staticCases: ({ staticCases = 1 }) => staticCases });
  const measured = tests.flatMap(({ row: { features }, ...key }) => (features ? [{ ...key, row: features }] : []));
  await database.appendKeyed('features', name, measured);
}

function unitsOf(signals: Signals): UnitSignals[] {
  return signals.units ?? [];
}
