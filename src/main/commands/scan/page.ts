import type { ExplainedRanking } from '../../explanation/explain-data.js';
import { htmlDocument, packed } from '../../html/document.js';
import { SOURCE_ALLOWANCE } from '../../html/excerpts.js';
import { type RepoResults, repoData } from '../../html/repo-data.js';
import { removedLine } from '../../output/left-out.js';
import { counted } from '../../output/wording.js';
import type { ScanFlags } from './command.js';

type FilterFlags = Partial<Pick<ScanFlags, 'since' | 'pattern' | 'no-ast'>>;

export function scanPage(results: ExplainedRanking & RepoResults, flags: FilterFlags = {}): string[] {
  const { record, summary, rows } = results;
  const { median, p90 } = rows.length > 0 ? summary : { median: null, p90: null };
  const warnings = [...filterNotes(results, flags), ...results.warnings];
  const repo = packed(repoData({ ...results, warnings }, SOURCE_ALLOWANCE));
  return htmlDocument({ title: record.name, isCorpus: false, median, p90, failures: [] }, [repo]);
}

/** Notes on the flags that narrowed the report, since the page's reader did not see the command. */
function filterNotes(
  { record, rows, removed }: ExplainedRanking,
  { since, pattern = [], 'no-ast': noAst }: FilterFlags,
): string[] {
  const notes: string[] = [];
  if (since !== undefined) {
    notes.push(`Only what changed since ${since}: ${rows.length} of ${counted(record.files.length, 'test file')}.`);
  }
  if (removed.length > 0) notes.push(removedLine(removed));
  if (pattern.length > 0) notes.push(`Only the files that these patterns select: ${pattern.join(' ')}`);
  if (noAst) notes.push('JavaScript and TypeScript tests were parsed with Babel, not tree-sitter.');
  return notes;
}
