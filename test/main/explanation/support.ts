import { entriesOf } from '../../../src/main/commands/explain/entries.js';
import { rankAndExplain } from '../../../src/main/explanation/explain-data.js';
import { makeRepo } from '../../support/repo.js';

/** Scans the files once. `explain` then gives the entry of a file, or of the test at a line of it. */
export async function scanned(files) {
  const ranking = await rankAndExplain({ root: makeRepo(files).root });
  const all = (file, line) => {
    const row = ranking.rows.find((candidate) => candidate.file === file);
    return entriesOf(row, line, ranking.explainData).entries;
  };
  return { ...ranking, all, explain: (file, line) => all(file, line)[0] };
}

export function termsOf({ components }) {
  return components.flatMap(({ terms }) => terms);
}

export function linesOf(entry, name) {
  return termsOf(entry).find(({ term }) => term === name)?.lines;
}
