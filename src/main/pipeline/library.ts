import { InputError } from '../../shared/errors.js';
import type { LeftOut, Problem } from '../../shared/records.js';
import type { Scored, Verdict } from '../../shared/rows.js';
import type { Signals } from '../../shared/signals.js';
import { placeOf } from '../checkout/checkout.js';
import { loadConfig } from '../checkout/config.js';
import type { Timings } from '../evidence/timings/report.js';
import { rankRepo } from './repo.js';

export interface CollectOptions {
  /** A repository, or a folder in one. */
  root: string;
  /** Git pathspecs, relative to the root, that replace the usual places for tests. */
  patterns?: string[];
  /** Also list the scripts that `patterns` select. */
  standalone?: boolean;
  /** What `loadTimings` returns, or a map from a test file's path, relative to the root, to its timing. */
  timings?: Timings;
  /** False parses JavaScript and TypeScript tests with Babel, not tree-sitter. */
  ast?: boolean;
  /** The project's own names for assertions. By default, those of its `useless.config.json`. */
  assertionNames?: string[];
  /** Called for each file that was read in part or not at all. */
  onProblem?: (problem: Problem) => void;
  /** Called for each folder, file or pathspec that was left out on purpose. */
  onLeftOut?: (entry: LeftOut) => void;
}

/** The test files of a repository, most useless first, each with its tests under `units`. */
export async function rank(options: CollectOptions): Promise<Scored[]> {
  const { root, patterns, standalone, timings, ast, onProblem, onLeftOut } = options;
  if (standalone && !patterns?.length) throw new InputError('standalone needs patterns that select the scripts.');
  const assertionNames = options.assertionNames ?? (await loadConfig(placeOf(root))).assertionNames;
  const { rows, record } = await rankRepo({ root, patterns, standalone, timings, ast, assertionNames, churn: true });
  for (const problem of record.problems) onProblem?.(problem);
  for (const entry of record.leftOut) onLeftOut?.(entry);
  return rows;
}

/** The signals behind {@link rank}'s rows, in order of path. `score` turns each into that row. */
export async function collectRepo(options: CollectOptions): Promise<Signals[]> {
  // Likeness and the audit's verdicts are found in the store, so the signals come back from there.
  const rows = await rank(options);
  return rows
    .map((row) => ({ ...withoutVerdict(row), units: row.units.map(withoutVerdict) }))
    .sort((a, b) => (a.file < b.file ? -1 : 1));
}

function withoutVerdict<Row extends Verdict>(row: Row) {
  const { score, components, reasons, finding, strength, strengthCauses, ...signals } = row;
  return signals;
}
