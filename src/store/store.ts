/** An open database, and the operations on it that src/main may call. */
import { availableParallelism } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import type { FailedRepo, UsedFacts } from '../shared/records.js';
import type { Weighting } from '../shared/rows.js';
import { readAudit } from './audit/audit.js';
import { defineBench, loadCase, readCases } from './bench/cases.js';
import { readFigures } from './bench/figures.js';
import { type Exported, exportedRepos, exportRepos, importRepos } from './corpus/parquet.js';
import { readMoves, readStatistics, rememberVerdicts } from './corpus/statistics.js';
import type { Database } from './database.js';
import { clearSinceFilter, defineViews, type FileOptions, openFile, openInMemory } from './file/open.js';
import { compareFiles, loadRepo } from './load.js';
import {
  dropFacts,
  forget,
  keepFacts,
  type RepoToStore,
  readContentHashes,
  readFacts,
  readLookups,
  readRepos,
  renameRepo,
  repoTables,
  storeFailure,
} from './repos.js';
import { compareSides } from './review/review.js';
import { judge, judgeMany, loadWeights, prepareRanking } from './score/judge.js';
import { readBreakdown, readProblems, readRows, readSummary, storedWeights } from './score/read.js';
import { resolveWeights } from './score/weights.js';
import { readSamples, tryCoefficients } from './strength/coefficients.js';

export type Store = ReturnType<typeof storeOf>;

type Work<Result, Args extends unknown[] = []> = (database: Database, ...args: Args) => Promise<Result>;

/** Calls may overlap: they run in the order in which they were made. */
export function storeOf(session: Session) {
  const { isFile, queued, scored } = session;
  return {
    isFile,
    /** Replaces any repository of the same name, in one transaction. */
    load: (repo: RepoToStore, facts?: UsedFacts) =>
      session.write(repo.name, async (database) => {
        if (session.repos.has(repo.name)) await forget(database, [repo.name]);
        await loadRepo(database, repo);
        if (!isFile) return void session.unscored.add(repo.name);
        await compareFiles(database, repo.name);
        await judge(database, [repo.name]);
        if (facts) await keepFacts(database, repo.name, facts);
      }),
    setWeights: (weights: Partial<Weighting>) => session.setWeights(weights),
    /** For loading while the pool parses: DuckDB's threads would only take turns with those. */
    useHalfTheCores: queued((database) => database.execute(`set threads = ${Math.ceil(availableParallelism() / 2)}`)),
    prepareRanking: queued(prepareRanking),
    close: () => session.close(),

    // The results of one repository.
    rows: scored(readRows),
    summary: scored(readSummary),
    breakdown: scored(readBreakdown),
    problems: queued(readProblems),
    audit: queued(readAudit),
    compare: queued(compareSides),

    repos: repoOperations(session),
    corpus: corpusOperations(session),
    bench: {
      define: scored(defineBench),
      loadCase: scored(loadCase),
      cases: scored(readCases),
      figures: scored(readFigures),
      samples: scored(readSamples),
      tryCoefficients: scored(tryCoefficients),
    },
  };
}

/** The list of stored repositories, and what an incremental run needs to know about each. */
function repoOperations(session: Session) {
  const { isFile, queued } = session;
  return {
    list: queued(readRepos),
    lookups: queued(readLookups),
    contentHashes: queued(readContentHashes),
    /** A new repository has no cached facts, so it skips the queue. */
    facts: async (repo: string) =>
      isFile && session.repos.has(repo) ? queued(readFacts)(repo) : new Map<string, string>(),
    markFailed: (repo: FailedRepo) => session.write(repo.name, (database) => storeFailure(database, repo)),
    rename: (from: string, to: string) => session.write(to, (database) => renameRepo(database, from, to, isFile)),
    /** Deletes everything about these repositories, cached facts included. */
    drop: queued((database, repos: string[]) =>
      database.transaction(async () => {
        await forget(database, repos);
        if (isFile) await dropFacts(database, repos);
      }),
    ),
  };
}

/** Operations over many repositories at once. */
function corpusOperations(session: Session) {
  const { isFile, queued, scored } = session;
  return {
    statistics: scored(async (database, repos: string[]) => {
      // A scan needs no views, so an in-memory database starts without them.
      if (!isFile) await defineViews(database);
      return readStatistics(database, repos);
    }),
    /** Scores every repository with `weights`, stores the result, and returns the findings that changed. */
    async rescore(weights: Partial<Weighting>) {
      await scored(rememberVerdicts)();
      session.setWeights(weights);
      return scored(readMoves)();
    },
    /** The names of the tables that an export holds. */
    tables: queued(repoTables),
    export: scored(exportRepos),
    reposInExport: queued(exportedRepos),
    merge: scored(async (database, exported: Exported) => {
      const repos = await database.transaction(() => importRepos(database, exported));
      for (const repo of repos) session.repos.add(repo);
      return repos;
    }),
  };
}

/** Serialises access to one database, and keeps all its scores consistent with one set of weights. */
export class Session {
  /** In memory, scoring is put off until a score is read, which an audit never does. A file is always fully scored. */
  readonly unscored = new Set<string>();
  private readonly queue = new PQueue({ concurrency: 1 });
  private wantedWeights: Weighting;

  private constructor(
    private readonly database: Database,
    readonly isFile: boolean,
    /** The names of the repositories that may have rows. */
    readonly repos: Set<string>,
    private appliedWeights: Weighting,
  ) {
    this.wantedWeights = appliedWeights;
  }

  static async open(path?: string, options?: FileOptions): Promise<Session> {
    if (path === undefined) return new Session(await openInMemory(), false, new Set(), resolveWeights({}));
    const database = await openFile(path, options);
    const names = new Set((await readRepos(database)).map(({ repo }) => repo));
    return new Session(database, true, names, await storedWeights(database));
  }

  /** Components that are left out keep their default weight. */
  setWeights(weights: Partial<Weighting>): void {
    this.wantedWeights = resolveWeights(weights);
  }

  /** Binds `work` to the database. Each call of the result waits for earlier calls to finish. */
  readonly queued =
    <Result, Args extends unknown[]>(work: Work<Result, Args>) =>
    (...args: Args): Promise<Result> =>
      this.queue.add(() => work(this.database, ...args));

  /** Like `queued`, but each call first brings the scores up to date with the weights set before it. */
  readonly scored =
    <Result, Args extends unknown[]>(work: Work<Result, Args>) =>
    (...args: Args): Promise<Result> => {
      const weights = this.wantedWeights;
      return this.queue.add(() => this.updateScores(weights).then(() => work(this.database, ...args)));
    };

  /** Runs one transaction that leaves the database with a repository named `repo`. */
  write(repo: string, work: Work<void>): Promise<void> {
    return this.queue.add(async () => {
      await this.database.transaction(() => work(this.database));
      this.repos.add(repo);
    });
  }

  close(): Promise<void> {
    return this.queue.add(async () => {
      try {
        if (this.isFile) await clearSinceFilter(this.database);
      } finally {
        this.database.close();
      }
    });
  }

  private async updateScores(weights: Weighting): Promise<void> {
    const { database } = this;
    const weightsChanged = !isDeepStrictEqual(weights, this.appliedWeights);
    if (!weightsChanged && this.unscored.size === 0) return;
    await database.transaction(async () => {
      for (const repo of this.unscored) await compareFiles(database, repo);
      if (weightsChanged) await loadWeights(database, weights);
      await judgeMany(database, weightsChanged ? undefined : this.unscored);
    });
    this.appliedWeights = weights;
    this.unscored.clear();
  }
}
