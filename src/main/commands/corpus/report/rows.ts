import type { Store } from '../../../../store/store.js';
import { jsonArray } from '../../../output/json.js';
import { save } from '../../../system/write-output.js';

/** Scan's array of rows, each with its `repo`, and with `stale` if it is: by repository, and worst first within each. */
export function saveRows(path: string, store: Store, repos: string[]): Promise<void> {
  return save(path, jsonArray(rowsOf(store, repos)));
}

async function* rowsOf(store: Store, repos: string[]) {
  const stale = new Set((await store.repos()).filter(({ stale }) => stale).map(({ repo }) => repo));
  for (const repo of repos.toSorted()) {
    const key = stale.has(repo) ? { repo, stale: true } : { repo };
    yield (await store.rows(repo)).map((row) => Object.assign({}, key, row));
  }
}
