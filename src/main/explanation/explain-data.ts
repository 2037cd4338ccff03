import type { Audit } from '../../shared/audit.js';
import { groupBy } from '../../shared/collections.js';
import type { Weights } from '../../shared/rows.js';
import type { Store, StoredTerm } from '../../store/index.js';
import { type Checkout, openCheckout, shownPath } from '../checkout/checkout.js';
import { repoPath } from '../checkout/place.js';
import { readText } from '../checkout/text.js';
import { factReader } from '../pipeline/facts.js';
import { type LinkedFile, linkFiles } from '../pipeline/link/link.js';
import type { Extract } from '../pipeline/pool.js';
import { type Ranking, type RankRepoOptions, readRanking } from '../pipeline/rank.js';
import { withRepo } from '../pipeline/with-repo.js';
import { CopiedLines } from './copied-lines.js';

/** What lies behind one repository's rows. */
export interface ExplainData {
  mostPoints: Weights;
  /** By file. */
  terms: Map<string, StoredTerm[]>;
  audit: Audit;
  sources: Sources;
}

export interface ExplainedRanking extends Ranking {
  explainData: ExplainData;
}

/** Ranks and audits a repository in one pass, and keeps the facts that say where each point comes from. */
export function rankAndExplain({ weights, audit = {}, ...options }: RankRepoOptions): Promise<ExplainedRanking> {
  return withRepo({ ...options, audit }, async (store, examined) => ({
    ...(await readRanking(store, examined, weights)),
    explainData: await readExplainData(store, examined.record.name, new Sources(examined.checkout, examined.linked)),
  }));
}

export async function readExplainData(store: Store, repo: string, sources: Sources): Promise<ExplainData> {
  const { terms, mostPoints } = await store.terms(repo);
  return {
    mostPoints,
    terms: groupBy(terms, ({ file }) => file),
    audit: await store.audit(repo),
    sources,
  };
}

/** One test file with its located facts. */
export interface Source {
  linked: LinkedFile;
  /** Its text, so that line 1 is at index 0. Empty if it can no longer be read. */
  lines: string[];
  copied: CopiedLines;
}

/** The test files of a repository, by the paths that reports show. */
export class Sources {
  private readonly files: Map<string, LinkedFile>;
  private readonly copied: CopiedLines;

  constructor(
    private readonly checkout: Checkout,
    files: LinkedFile[],
  ) {
    this.files = new Map(files.map((file) => [shownPath(checkout, file.path), file]));
    this.copied = new CopiedLines(new Map([...this.files].map(([file, { facts }]) => [file, facts.lineHashes])));
  }

  /** For a repository whose rows come from a database. With its cached facts behind `extract`, nothing is parsed. */
  static async linkAgain(root: string, files: string[], extract: Extract): Promise<Sources> {
    const checkout = await openCheckout(root);
    const candidates = files.map((file) => repoPath(checkout, file));
    const { factsOf } = factReader(checkout, candidates, extract, {});
    return new Sources(checkout, await linkFiles(checkout, candidates, factsOf));
  }

  of(file: string): Source | undefined {
    const linked = this.files.get(file);
    if (!linked) return undefined;
    const content = readText(this.checkout, linked.path);
    return { linked, lines: 'text' in content ? content.text.replace(/\n$/, '').split('\n') : [], copied: this.copied };
  }
}
