import type { Store } from '../../../store/store.js';
import { jsonArray } from '../json.js';
import { save } from '../output.js';

/** Scan's array of rows, each with its `repo`: by repository, and worst first within each. */
export function saveRows(path: string, store: Store, repos: string[]): Promise<void> {
  return save(path, jsonArray(rowsOf(store, repos)));
}

async function* rowsOf(store: Store, repos: string[]) {
  for (const repo of repos.toSorted()) yield (await store.rows(repo)).map((row) => ({ repo, ...row }));
}
