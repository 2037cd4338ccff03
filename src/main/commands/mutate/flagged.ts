import { rankRepo } from '../../pipeline/repo.js';

export interface Flagged {
  /** Relative to the root. */
  sources: Set<string>;
  /** Flagged test files whose source the scan could not name, or that lies outside the root. */
  withoutSource: string[];
}

/** A file is flagged when it, or one of its tests, has a finding other than `clean`. */
export async function findFlagged(root: string): Promise<Flagged> {
  const { rows } = await rankRepo({ root });
  const flagged: Flagged = { sources: new Set(), withoutSource: [] };
  for (const row of rows) {
    if ([row, ...row.units].every(({ finding }) => finding === 'clean')) continue;
    if (row.source === null || row.source.startsWith('../')) flagged.withoutSource.push(row.file);
    else flagged.sources.add(row.source);
  }
  return flagged;
}
