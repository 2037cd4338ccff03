import { rankAndExplain } from '../../explanation/explain-data.js';
import { jsonDocument } from '../../output/json.js';
import { print, warn } from '../../output/print.js';
import { problemLines } from '../../output/problems.js';
import { scanWith } from '../scan/run.js';
import type { ExplainFlags } from './command.js';
import { entriesOf } from './entries.js';
import { explainReport } from './report.js';
import { locate, rowOf } from './target.js';

export async function run({ format, ...flags }: ExplainFlags, [operand = '']: string[]): Promise<number> {
  const target = locate(operand, flags.root);
  // Reports are matched against all tests at once.
  const hasReports = flags.timings.length > 0 || flags.mutation.length > 0 || flags.proof !== undefined;
  const onlyFile = hasReports ? undefined : target.file;
  const { rows, record, explainData, warnings, mutation, evidence } = await scanWith(
    (options) => rankAndExplain({ ...options, onlyFile }),
    { ...flags, root: target.root },
  );
  const row = rowOf(target, rows, record.problems, record.leftOut);
  const { entries, lines } = entriesOf(row, target.line, explainData, evidence);

  // Any unread file may be a helper of this one, so all are reported.
  const problems = problemLines(record.problems.filter(({ hidesTests }) => hidesTests));
  for (const message of [...warnings, ...problems, ...(mutation?.notes ?? [])]) warn(message);
  await print(format === 'json' ? jsonDocument(entries) : [explainReport(entries, lines)]);
  return 0;
}
