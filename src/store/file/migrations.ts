/** The way from each older format of a database or an export to the next. */
import { redact, withoutCredentials } from '../../shared/clone-url.js';
import type { RepoRow } from '../corpus/repos.js';
import type { Database } from '../database.js';

/** SQL, or a function for what SQL cannot do. */
export type Migration = string | ((database: Database) => Promise<void>);

/** The first entry leads from format 1 to 2. Only ever append. */
export const MIGRATIONS: readonly Migration[] = [toFormat2];

/** The formats before this one could hold the secrets of a clone URL. */
export const FIRST_WITHOUT_SECRETS = 2;

type Format1Row = Pick<RepoRow, 'repo' | 'root' | 'commit' | 'url' | 'fingerprint' | 'failure'>;

/** A row of `repos` from an export of format `version`, as today's format has it. */
export function currentRepoRow(row: RepoRow, version: number): RepoRow {
  return version === 1 ? { ...repoOfFormat1(row), namedBy: 'manifest' } : row;
}

async function toFormat2(database: Database): Promise<void> {
  const rows = await database.select<Format1Row>('from stored.repos');
  await database.define('file/migration-2');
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
