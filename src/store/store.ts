import PQueue from 'p-queue';
import { type Audit, readAudit } from './audit/read.js';
import { Database } from './database.js';
import { judge, loadRules, loadWeights } from './judge.js';
import { loadRepo } from './load.js';
import { readRows, readSummary } from './read.js';
import type { RepoRecord } from './records.js';
import type { Scored, Summary, Weights } from './verdict.js';
import { resolveWeights, WEIGHTS } from './weights.js';

/** Takes the signals of repositories and gives back their verdicts. Calls may overlap; they run in order. */
export class Store {
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly loaded = new Set<string>();
  /** The weights behind each repository's stored verdicts. */
  private readonly judgedWith = new Map<string, Weights>();
  private weights: Weights = WEIGHTS;

  private constructor(private readonly database: Database) {}

  /** In memory: nothing is written anywhere. */
  static async open(): Promise<Store> {
    const database = await Database.open();
    await loadRules(database);
    return new Store(database);
  }

  /** Components that are left out keep their default weight. */
  setWeights(weights: Partial<Weights>): void {
    this.weights = resolveWeights(weights);
  }

  /** Replaces any repository of the same name. */
  load(repo: RepoRecord): Promise<void> {
    return this.queue.add(async () => {
      await this.database.transaction(async () => {
        if (this.loaded.has(repo.name)) await this.database.run('forget', repo.name);
        await loadRepo(this.database, repo);
      });
      this.loaded.add(repo.name);
      this.judgedWith.delete(repo.name);
    });
  }

  /** The reported files, worst first and then by path, each with its tests in source order. */
  rows(repo: string): Promise<Scored[]> {
    return this.judged(repo, readRows);
  }

  summary(repo: string): Promise<Summary> {
    return this.judged(repo, readSummary);
  }

  /** Of a repository that was examined for the audit. It needs no scores. */
  audit(repo: string, { strict = false } = {}): Promise<Audit> {
    return this.queue.add(() => readAudit(this.database, repo, strict));
  }

  close(): void {
    this.database.close();
  }

  private judged<T>(repo: string, read: (database: Database, repo: string) => Promise<T>): Promise<T> {
    const { database, weights } = this;
    return this.queue.add(async () => {
      if (this.judgedWith.get(repo) !== weights) {
        await database.transaction(async () => {
          await loadWeights(database, weights);
          await judge(database, repo);
        });
        this.judgedWith.set(repo, weights);
      }
      return read(database, repo);
    });
  }
}
