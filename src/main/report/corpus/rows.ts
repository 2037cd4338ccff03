import type { Store } from '../../../store/store.js';
import { jsonArray, writeStreamed } from './streamed.js';

/** Scan's array of rows, each with its `repo`: by repository, and worst first within each. */
export function saveRows(path: string, store: Store, repos: string[]): Promise<void> {
  return writeStreamed(jsonArray(rowsOf(store, repos)), path);
}

async function* rowsOf(store: Store, repos: string[]) {
  for (const repo of repos.toSorted()) yield (await store.rows(repo)).map((row) => ({ repo, ...row }));
}
