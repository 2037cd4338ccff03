/** Facts are opaque here: JSON under a key. Each repository keeps those that its last analysis used. */

import type { UsedFacts } from '../../shared/records.js';
import type { Database } from '../database.js';

export async function readFacts(database: Database, repo: string): Promise<Map<string, string>> {
  const rows = await database.objects<{ key: string; json: string }>('file/facts', repo);
  return new Map(rows.map(({ key, json }) => [key, json]));
}

export async function keepFacts(database: Database, repo: string, { kept, added }: UsedFacts): Promise<void> {
  await database.run('file/drop-unused-facts', { repo, kept: [...kept].join(' ') });
  await database.append('cache.facts', [...added], { repo: () => repo, key: ([key]) => key, json: ([, json]) => json });
}
