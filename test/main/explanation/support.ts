import { accountsOf } from '../../../src/main/commands/explain/entries.js';
import { rankAndExplain } from '../../../src/main/explanation/explain-data.js';
import { makeRepo } from '../../support/repo.js';

/** Scans the files once. `explain` then gives the account of a file, or of the test at a line of it. */
export async function scanned(files) {
  const ranking = await rankAndExplain({ root: makeRepo(files).root });
  const all = (file, line) => {
    const row = ranking.rows.find((candidate) => candidate.file === file);
    return accountsOf(row, line, ranking.explainData).accounts;
  };
  return { ...ranking, all, explain: (file, line) => all(file, line)[0] };
}

export function termsOf({ components }) {
  return components.flatMap(({ terms }) => terms);
}

export function linesOf(account, name) {
  return termsOf(account).find(({ term }) => term === name)?.lines;
}
