/** The version of a stored database, and the way from an older one to today's. */

import type { Database } from '../database.js';
import { judgeMany, loadRules } from '../score/judge.js';
import { VERSIONS } from '../versions.js';
import { MIGRATIONS } from './migrations.js';

export interface Format {
  version: number;
  /** The build that wrote the rules and the views. */
  build: string;
}

export function currentFormat(migrations = MIGRATIONS): Format {
  return { version: 1 + migrations.length, build: VERSIONS.build };
}

export async function defineTables(database: Database): Promise<void> {
  await database.execute('create schema if not exists stored; use stored');
  await database.define('schema', 'score/subjects', 'audit/schema', 'strength/schema');
}

export function defineViews(database: Database): Promise<void> {
  return database.define('views', 'corpus/statistics-view');
}

/** Brings a file up to this build, all or nothing. `found` is null for a new one. */
export async function upgrade(database: Database, found: Format | null, migrations = MIGRATIONS): Promise<void> {
  const current = currentFormat(migrations);
  if (found?.version === current.version && found.build === current.build) return;
  await database.transaction(async () => {
    for (const migration of found ? migrations.slice(found.version - 1) : []) {
      await (typeof migration === 'string' ? database.execute(migration) : migration(database));
    }
    await defineTables(database);
    await database.define('file/schema');
    await defineViews(database);
    await loadRules(database);
    await judgeMany(database);
    await database.execute('delete from main.useless_format');
    await database.append('main.useless_format', [current]);
  });
}
