import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import type { Audit } from '../shared/audit.js';
import type { FailedRepo, Lookup, Problem, UsedFacts } from '../shared/records.js';
import type { Scored, Summary, Weighting } from '../shared/rows.js';
import { readAudit } from './audit/audit.js';
import { type Exported, importRepos } from './corpus/parquet.js';
import type { Database } from './database.js';
import { type FileOptions, openFile, openInMemory } from './file/open.js';
import { loadRepo } from './load.js';
import {
  forget,
  keepFacts,
  type RepoToStore,
  readContentHashes,
  readFacts,
  readLookups,
  readRepos,
  renameRepo,
  type StoredRepo,
  storeFailure,
} from './repos.js';
import { judge, judgeMany, loadWeights } from './score/judge.js';
import { readProblems, readRows, readSummary, readTerms, type StoredTerms, storedWeights } from './score/read.js';
import { resolveWeights } from './score/weights.js';

/**
 * Takes the signals of repositories and gives back their verdicts. Calls may overlap; they run in order.
 * In a file, every repository has its verdicts at every moment, and all are by the same weights.
 */
export class Store {
  private readonly queue = new PQueue({ concurrency: 1 });
  /** In memory, judging waits until a verdict is asked for, which an audit never does. */
  private readonly unjudged = new Set<string>();
  private wanted: Weighting;

  private constructor(
    private readonly database: Database,
    readonly isFile: boolean,
    private readonly loaded: Set<string>,
    /** The weights behind the stored verdicts. */
    private applied: Weighting,
  ) {
    this.wanted = applied;
  }

  /** Without a path it is in memory, and nothing is written anywhere. */
  static async open(path?: string, options?: FileOptions): Promise<Store> {
    const database = await (path === undefined ? openInMemory() : openFile(path, options));
    const loaded = path === undefined ? [] : await readRepos(database);
    const names = new Set(loaded.map(({ repo }) => repo));
    return new Store(database, path !== undefined, names, await storedWeights(database));
  }

  /** Components that are left out keep their default weight. */
  setWeights(weights: Partial<Weighting>): void {
    this.wanted = resolveWeights(weights);
  }

  /** Replaces any repository of the same name, in one transaction. */
  load(repo: RepoToStore, facts?: UsedFacts): Promise<void> {
    return this.change(repo.name, async (database) => {
      if (this.loaded.has(repo.name)) await forget(database, [repo.name]);
      await loadRepo(database, repo);
      if (!this.isFile) return void this.unjudged.add(repo.name);
      await judge(database, [repo.name]);
      if (facts) await keepFacts(database, repo.name, facts);
    });
  }

  /** Its earlier rows stay, marked as stale until it is loaded again. */
  loadFailure(repo: FailedRepo): Promise<void> {
    return this.change(repo.name, (database) => storeFailure(database, repo));
  }

  /** Replaces the repositories that an export holds, in one transaction, and gives their names. */
  merge(exported: Exported): Promise<string[]> {
    return this.judged(async (database) => {
      const repos = await database.transaction(() => importRepos(database, exported));
      for (const repo of repos) this.loaded.add(repo);
      return repos;
    });
  }

  /** Leaves nothing of these repositories, not even cached facts. */
  drop(repos: string[]): Promise<void> {
    const { database } = this;
    return this.queue.add(() =>
      database.transaction(async () => {
        await forget(database, repos);
        if (this.isFile) await database.run('file/drop-facts', repos);
      }),
    );
  }

  /** `to` must be free. */
  rename(from: string, to: string): Promise<void> {
    return this.change(to, (database) => renameRepo(database, from, to, this.isFile));
  }

  lookups(repo: string): Promise<Lookup[]> {
    return this.queue.add(() => readLookups(this.database, repo));
  }

  /** The facts that the repository's last analysis used, as JSON by key. */
  async facts(repo: string): Promise<Map<string, string>> {
    // A new repository need not wait behind the loading of another.
    return this.isFile && this.loaded.has(repo) ? this.queue.add(() => readFacts(this.database, repo)) : new Map();
  }

  repos(): Promise<StoredRepo[]> {
    return this.queue.add(() => readRepos(this.database));
  }

  /** The reported files, worst first and then by path, each with its tests in source order. */
  rows(repo: string): Promise<Scored[]> {
    return this.judged((database) => readRows(database, repo));
  }

  summary(repo: string): Promise<Summary> {
    return this.judged((database) => readSummary(database, repo));
  }

  /** The stored terms and weights that explain the scores of a repository. */
  terms(repo: string): Promise<StoredTerms> {
    return this.judged((database) => readTerms(database, repo));
  }

  problems(repo: string): Promise<Problem[]> {
    return this.queue.add(() => readProblems(this.database, repo));
  }

  contentHashes(repo: string): ReturnType<typeof readContentHashes> {
    return this.queue.add(() => readContentHashes(this.database, repo));
  }

  /** Of a repository that was examined for the audit. It needs no scores. */
  audit(repo: string, { strict = false } = {}): Promise<Audit> {
    return this.queue.add(() => readAudit(this.database, repo, strict));
  }

  /** Gives `work` its turn on the database, once every verdict is by the weights that were set. */
  judged<T>(work: (database: Database) => Promise<T>): Promise<T> {
    const { database, wanted } = this;
    return this.queue.add(async () => {
      const isReweighed = !isDeepStrictEqual(wanted, this.applied);
      if (isReweighed || this.unjudged.size > 0) {
        await database.transaction(async () => {
          if (isReweighed) await loadWeights(database, wanted);
          await judgeMany(database, isReweighed ? undefined : this.unjudged);
        });
        this.applied = wanted;
        this.unjudged.clear();
      }
      return work(database);
    });
  }

  close(): Promise<void> {
    return this.queue.add(async () => {
      try {
        if (this.isFile) await this.database.run('file/unhide');
      } finally {
        this.database.close();
      }
    });
  }

  /** One transaction, after which the database has a repository of this name. */
  private change(repo: string, work: (database: Database) => Promise<void>): Promise<void> {
    const { database } = this;
    return this.queue.add(async () => {
      await database.transaction(() => work(database));
      this.loaded.add(repo);
    });
  }
}
