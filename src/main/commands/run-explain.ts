import { accountsOf } from '../explain/account.js';
import { rankWithGrounds } from '../explain/grounds.js';
import { locate, rowOf } from '../explain/target.js';
import { explainReport } from '../report/explain.js';
import { jsonDocument } from '../report/json.js';
import { print, warn } from '../report/output.js';
import { problemLines } from '../report/problems.js';
import type { ExplainFlags } from './explain.js';
import { scanWith } from './run-scan.js';

/** The whole repository is scanned, since a file's score depends on what the others have too. */
export async function runExplain(operand: string, { format, ...flags }: ExplainFlags): Promise<number> {
  const target = locate(operand, flags.root);
  const { rows, record, grounds, warnings, mutation } = await scanWith(rankWithGrounds, {
    ...flags,
    root: target.root,
  });
  const row = rowOf(target, rows, record.problems, record.leftOut);
  const { accounts, lines } = accountsOf(row, target.line, grounds);

  // Any of them may be a helper of this file.
  const problems = problemLines(record.problems.filter(({ hidesTests }) => hidesTests));
  for (const message of [...warnings, ...problems, ...(mutation?.notes ?? [])]) warn(message);
  await print(format === 'json' ? jsonDocument(accounts) : [explainReport(accounts, lines)]);
  return 0;
}
