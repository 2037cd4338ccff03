/** Runs the pipeline on one repository, and reads its ranking or its audit from the store. */

import type { Audit } from '../../shared/audit.js';
import type { LeftOut, Problem } from '../../shared/records.js';
import type { Scored, Summary, Weighting } from '../../shared/rows.js';
import { openStore, type Store } from '../../store/index.js';
import type { Examined, ExamineOptions } from './examine.js';
import { withPool } from './pool.js';

export interface RepoOptions extends ExamineOptions {
  jobs?: number;
  /** A database file that keeps the repository, under its folder's name if that is free. Only changed content is then parsed again. */
  db?: string;
}

type Query<Result> = (store: Store, examined: Examined) => Promise<Result>;
/** Work for an in-memory store while the files are parsed. */
type Preparation = (store: Store) => Promise<void>;

/**
 * The pipeline for a corpus of one, on a pool and a store of its own. `query` finds the repository loaded.
 * The pool ends first, so that its memory and DuckDB's are never needed together.
 */
export function withRepo<Result>(
  { db, ...options }: RepoOptions,
  query: Query<Result>,
  meanwhile?: Preparation,
): Promise<Result> {
  return db === undefined ? inMemory(options, query, meanwhile) : inFile(db, options, query);
}

async function inMemory<Result>(
  { jobs, ...options }: RepoOptions,
  query: Query<Result>,
  meanwhile?: Preparation,
): Promise<Result> {
  // Imported lazily, so that the first thread starts early. DuckDB opens while that thread parses.
  const examining = withPool({ jobs }, async (extract) => (await import('./examine.js')).examineRepo(extract, options));
  const opening = openStore();
  try {
    const [examined, store] = await Promise.all([examining, opening, opening.then(meanwhile)]);
    await store.load(examined.record);
    return await query(store, examined);
  } finally {
    await (await opening).close();
  }
}

async function inFile<Result>(db: string, { jobs, ...options }: RepoOptions, query: Query<Result>) {
  const [{ discover, examineRepo }, { withCache }, { nameCheckout }] = await Promise.all([
    import('./examine.js'),
    import('./facts.js'),
    import('./repo-names.js'),
  ]);
  // Before the file is opened, so that a mistyped root or ref leaves none behind.
  const found = await discover(options);
  const store = await openStore(db);
  try {
    const { stored, formerName, warnings } = await nameCheckout(store, found.checkout);
    if (formerName !== undefined) await store.repos.rename(formerName, stored.name);
    const { examined, used } = await withPool({ jobs, lazy: true }, async (parse) => {
      const { extract, used } = withCache(parse, await store.repos.facts(stored.name));
      return { examined: await examineRepo(extract, options, { ...found, name: stored.name }), used };
    });
    examined.warnings.push(...warnings);
    await store.load({ ...examined.record, ...stored }, used);
    return await query(store, examined);
  } finally {
    await store.close();
  }
}

export interface RankRepoOptions extends RepoOptions {
  weights?: Partial<Weighting>;
}

export interface Ranking extends Examined {
  /** Worst first. */
  rows: Scored[];
  summary: Summary & { leftOut: LeftOut[] };
}

export function rankRepo({ weights, ...options }: RankRepoOptions): Promise<Ranking> {
  return withRepo(
    options,
    (store, examined) => readRanking(store, examined, weights),
    (store) => store.prepareRanking(),
  );
}

export async function readRanking(
  store: Store,
  examined: Examined,
  weights: Partial<Weighting> = {},
): Promise<Ranking> {
  const { name, leftOut } = examined.record;
  store.setWeights(weights);
  return { ...examined, rows: await store.rows(name), summary: { ...(await store.summary(name)), leftOut } };
}

interface AuditRepoOptions extends RepoOptions {
  /** Mock-only tests gate too, as do those that state why they assert nothing. */
  strict?: boolean;
}

export interface Audited extends Examined, Audit {
  /** The files and folders that may hold a test or an assertion that was not seen. */
  unread: Problem[];
  leftOut: LeftOut[];
}

export function auditRepo({ strict, ...options }: AuditRepoOptions): Promise<Audited> {
  return withRepo(options, async (store, examined) => {
    const { name, problems, leftOut } = examined.record;
    const unread = problems.filter(({ hidesTests }) => hidesTests);
    return { ...examined, ...(await store.audit(name, { strict })), unread, leftOut };
  });
}
