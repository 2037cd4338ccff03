import type { Audit } from '../../shared/audit.js';
import { groupBy } from '../../shared/collections.js';
import type { MatchedProof } from '../../shared/proof.js';
import type { ComparedFile } from '../../shared/records.js';
import type { Weights } from '../../shared/rows.js';
import type { Store, StoredTerm, StoredTrigger } from '../../store/index.js';
import { type Checkout, shownPath } from '../checkout/checkout.js';
import { readText } from '../checkout/text.js';
import type { LinkedFile } from '../pipeline/link/linked-file.js';
import { type Ranking, type RankRepoOptions, readRanking, withRepo } from '../pipeline/repo.js';
import { CopiedLines } from './copied-lines.js';

/** The data that explains the scores and findings of one repository. */
export interface ExplainData {
  mostPoints: Weights;
  /** These two are keyed by file. */
  terms: Map<string, StoredTerm[]>;
  triggers: Map<string, StoredTrigger[]>;
  audit: Audit;
  /** From a saved result of `useless prove`, by file. */
  proofs?: Map<string, MatchedProof[]>;
  sources: Sources;
}

export interface ExplainedRanking extends Ranking {
  explainData: ExplainData;
}

/** Ranks and audits a repository in one pass, and keeps the facts that say where each point comes from. */
export function rankAndExplain({ weights, ...options }: RankRepoOptions): Promise<ExplainedRanking> {
  return withRepo(options, async (store, examined) => {
    const { name, compared, proofs = [] } = examined.record;
    const sources = new Sources(examined.checkout, examined.linked, compared);
    return {
      ...(await readRanking(store, examined, weights)),
      explainData: { ...(await readExplainData(store, name, sources)), proofs: groupBy(proofs, ({ file }) => file) },
    };
  });
}

export async function readExplainData(store: Store, repo: string, sources: Sources): Promise<ExplainData> {
  const { terms, triggers, mostPoints } = await store.breakdown(repo);
  return {
    mostPoints,
    terms: groupBy(terms, ({ file }) => file),
    triggers: groupBy(triggers, ({ file }) => file),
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
    compared: ComparedFile[] = [],
  ) {
    this.files = new Map(files.map((file) => [shownPath(checkout, file.path), file]));
    const hashes = new Map(compared.map(({ file, lineHashes }) => [file, lineHashes]));
    for (const [file, { facts }] of this.files) hashes.set(file, facts.lineHashes);
    this.copied = new CopiedLines(hashes);
  }

  of(file: string): Source | undefined {
    const linked = this.files.get(file);
    if (!linked) return undefined;
    const content = readText(this.checkout, linked.path);
    return { linked, lines: 'text' in content ? content.text.replace(/\n$/, '').split('\n') : [], copied: this.copied };
  }
}
