/** Scans the cases of a manifest into a store, and matches each one's mutation report to its files and tests. */

import { hash } from 'node:crypto';
import { z } from 'zod';
import { withoutCredentials } from '../../../shared/clone-url.js';
import { InputError } from '../../../shared/errors.js';
import type { SavedTest } from '../../../shared/proof.js';
import { type CaseRecord, type Store, type StoredCase, VERSIONS } from '../../../store/index.js';
import { gatherEvidence } from '../../evidence/mutation/gather.js';
import { loadMutationReport } from '../../evidence/mutation/load.js';
import type { MutationReport } from '../../evidence/mutation/report.js';
import { readProof } from '../../evidence/proof.js';
import { countProblems } from '../../output/problems.js';
import { examineRepo } from '../../pipeline/examine.js';
import { withCache } from '../../pipeline/facts.js';
import { type Extract, withPool } from '../../pipeline/pool.js';
import { matchProofs } from '../../pipeline/proofs.js';
import { clearEntryNames } from '../../pipeline/repo-names.js';
import { readInputBytes, readJsonInput } from '../../system/read-input.js';
import { checkObtainable, findCheckout, obtainCheckout } from './checkouts.js';
import { beside, type Case, type Manifest } from './manifest.js';

export interface FillOptions {
  /** False parses JavaScript and TypeScript tests with Babel, not tree-sitter. */
  ast?: boolean;
  /** The most threads to parse on. */
  jobs?: number;
  onProgress?: (status: string) => void;
}

/** A case with its ratings loaded and its inputs hashed. */
interface Planned {
  entry: Case;
  inputs: string;
  reads: CaseRecord['reads'];
  proof: SavedTest[];
}

export async function fillBench(store: Store, manifest: Manifest, options: FillOptions = {}): Promise<void> {
  const stored = new Map((await store.bench.cases()).map((found) => [found.name, found]));
  // Every case is planned before any is scanned, so that a mistyped path costs no time.
  const due = manifest.cases
    .map((entry) => plan(entry, manifest, options))
    .filter((planned) => needsScan(planned, stored.get(planned.entry.name), manifest));
  for (const { entry } of due) checkObtainable(entry, manifest);
  if (due.length === 0) return;
  await withPool({ jobs: options.jobs }, async (parse) => {
    for (const [index, planned] of due.entries()) {
      const show = (verb: string) =>
        options.onProgress?.(`${verb} ${planned.entry.name} (${index + 1} of ${due.length})`);
      const { entry, inputs, reads, proof } = planned;
      const { name } = entry;
      const report = loadMutationReport(beside(manifest, entry.mutation));
      const root = await obtainCheckout(entry, manifest, () => show('Cloning'));
      show('Scanning');
      const renameWarnings = stored.has(name) ? [] : await clearEntryNames(store, [{ name, root }]);
      const { notes, ...matched } = await scanCase(store, parse, { name, root, report, proof, ast: options.ast });
      const identity = { name, inputs, build: VERSIONS.build, pin: entry.commit?.toLowerCase() ?? null };
      await store.bench.loadCase({ ...identity, ...matched, reads, notes: [...renameWarnings, ...notes] });
    }
  });
}

function plan(entry: Case, manifest: Manifest, { ast = true }: FillOptions): Planned {
  const reads = entry.reads ? loadRatings(beside(manifest, entry.reads)) : [];
  const report = hash('sha256', readInputBytes(beside(manifest, entry.mutation), 'mutation report'));
  // With a pinned commit, a changed URL does not need a new scan.
  const source = entry.commit ?? (entry.url && withoutCredentials(entry.url));
  const proof = entry.proof ? readProof(beside(manifest, entry.proof)) : [];
  const inputs = [entry.root, source, ast, report, reads, ...proof];
  return { entry, reads, proof, inputs: hash('sha256', JSON.stringify(inputs)) };
}

/** Another build may count signals differently, so its cases are scanned again, unless that would need a clone. */
function needsScan({ entry, inputs }: Planned, stored: StoredCase | undefined, manifest: Manifest): boolean {
  if (stored?.inputs !== inputs) return true;
  return stored.build !== VERSIONS.build && findCheckout(entry, manifest) !== undefined;
}

/** Stores the scan of a case's checkout, and matches the mutation report to it. */
async function scanCase(
  store: Store,
  parse: Extract,
  scan: { name: string; root: string; report: MutationReport; proof: SavedTest[]; ast?: boolean },
) {
  const { name, root, report, proof, ast } = scan;
  const cache = store.isFile ? withCache(parse, await store.repos.facts(name)) : undefined;
  // A database file always includes the audit, whichever command wrote it.
  const { record, checkout, warnings } = await examineRepo(cache?.extract ?? parse, { root, ast });
  if (record.files.length === 0) throw new InputError(`${name} has no test files in ${root}.`);

  const rows = record.files.map(({ signals }) => signals);
  const { evidence, tests, notes: limits } = gatherEvidence(rows, [report], record.root);
  const unread = countProblems(record.problems.filter(({ hidesTests }) => hidesTests));
  const notes = [...warnings, ...unread.map((count) => `${count}; useless scan names them.`), ...limits];
  await store.load({ ...record, name }, cache?.used);
  // The proofs stay out of the scan, where they would replace the strength that the benchmark is about.
  const { proofs, warning } = matchProofs(checkout, record.files, proof);
  return { evidence, tests, proofs, notes: [...notes, ...(warning ? [warning] : [])] };
}

const READS = z.array(z.object({ file: z.string(), rating: z.number().nullish() }));

/** The ratings in what `useless read --out` wrote. A file whose reads all failed has none. */
function loadRatings(path: string): CaseRecord['reads'] {
  const ratings = new Map(readJsonInput(path, 'stored reads', READS).map(({ file, rating }) => [file, rating]));
  return [...ratings].flatMap(([file, rating]) => (typeof rating === 'number' ? [{ file, rating }] : []));
}
