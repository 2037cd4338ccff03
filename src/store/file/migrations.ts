/** Versions of stored data, and the migrations from older databases and exports. */
import { readFileSync } from 'node:fs';
import { redact, withoutCredentials } from '../../shared/clone-url.js';
import type { Database } from '../database.js';
import type { RepoRow } from '../repos.js';

/**
 * Hashes that the build takes of its own output, so that nobody has to remember to raise a version. Cached facts depend
 * on `extractor`, which covers the worker and the grammars. Stored rows depend on `build`, which covers everything.
 */
export const VERSIONS: { extractor: string; build: string } = JSON.parse(
  readFileSync(new URL('../../../dist/versions.json', import.meta.url), 'utf8'),
);

/** SQL, or a function for what SQL cannot do. */
export type Migration = string | ((database: Database) => Promise<void>);

/** The first entry migrates format 1 to 2. Only ever append. */
export const MIGRATIONS: readonly Migration[] = [toFormat2];

/** The formats before this one could hold the secrets of a clone URL. */
export const FIRST_WITHOUT_SECRETS = 2;

type Format1Row = Pick<RepoRow, 'repo' | 'root' | 'commit' | 'url' | 'fingerprint' | 'failure'>;

/** Migrates a row of `repos` from an export of format `version`. */
export function currentRepoRow(row: RepoRow, version: number): RepoRow {
  return version === 1 ? { ...repoOfFormat1(row), namedBy: 'manifest' } : row;
}

/** Adds the stale flag and the repository's identity, and removes credentials from URLs. */
async function toFormat2(database: Database): Promise<void> {
  const rows = await database.select<Format1Row>('from stored.repos');
  await database.execute(`
    drop table stored.repos;
    create table stored.repos (
      repo text, root text, commit text, url text, fingerprint text, failure text,
      stale boolean, named_by text, remote text, prefix text
    )`);
  await database.append('stored.repos', rows.map(repoOfFormat1));
}

function repoOfFormat1(row: Format1Row): RepoRow {
  const { url, failure, fingerprint } = row;
  return {
    ...row,
    url: url && withoutCredentials(url),
    failure: url && failure ? redact(failure, url) : failure,
    stale: false,
    // Only `corpus` filled these columns.
    namedBy: url || failure || fingerprint ? 'manifest' : null,
    remote: null,
    prefix: null,
  };
}

export interface Format {
  version: number;
  /** The build that wrote the rules and the views. */
  build: string;
}

export function currentFormat(migrations = MIGRATIONS): Format {
  return { version: 1 + migrations.length, build: VERSIONS.build };
}
