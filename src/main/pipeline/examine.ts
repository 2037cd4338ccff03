/** The pipeline up to the store: discover, extract, link, count. It knows nothing of scores. */
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { SavedTest } from '../../shared/proof.js';
import type { FileRecord, Problem, RepoRecord } from '../../shared/records.js';
import type { Churn } from '../../shared/signals.js';
import { type Checkout, openCheckout, shownPath } from '../checkout/checkout.js';
import { readChurn } from '../checkout/churn.js';
import { changedSince } from '../checkout/since.js';
import { findTestFiles, type TestFileOptions } from '../checkout/test-files.js';
import type { Timings } from '../evidence/timings/report.js';
import { type Affected, type Comparison, findAffected } from './affected.js';
import { ExcludedHelpers } from './excluded-helpers.js';
import { factReader } from './facts.js';
import type { FactsOf } from './link/link.js';
import { linkFiles } from './link/link.js';
import type { LinkedFile } from './link/linked-file.js';
import { narrowToOneFile, type OneFileOptions } from './one-file.js';
import { assertionNames } from './oracles/checks.js';
import { Helpers } from './oracles/helpers.js';
import { observeFile } from './oracles/observe.js';
import { ProductionReach } from './oracles/production.js';
import type { Extract } from './pool.js';
import { matchProofs } from './proofs.js';
import { countSignals } from './signals/count.js';
import { timingsOf } from './timings.js';
import { problemsOfTests } from './unread.js';

export interface ExamineOptions extends TestFileOptions, OneFileOptions {
  root: string;
  /** Report only the files that changed since the merge base with this ref, or whose helpers did. */
  since?: string;
  timings?: Timings;
  /** A saved result of `useless prove`. */
  proof?: SavedTest[];
  /** Read the git log, which no score needs. */
  churn?: boolean;
  /** The project's own names for assertions. */
  assertionNames?: string[];
}

export interface Examined {
  record: RepoRecord;
  checkout: Checkout;
  /** The located facts, which the record holds only as counts. */
  linked: LinkedFile[];
  /** One line each, for stderr: what limits the result without being one file's problem. */
  warnings: string[];
  /** With `since`: the test files that were deleted, renamed or emptied. */
  removed: string[];
}

const NO_CHURN: Churn = { testCommits: null, sourceCommits: null, coChangeCommits: null };

type Discovered = Awaited<ReturnType<typeof discover>>;

export async function examineRepo(extract: Extract, options: ExamineOptions, found?: Discovered): Promise<Examined> {
  const discovered = found ?? (await discover(options));
  const { name, checkout, candidates, undiscovered, leftOut, isExcluded } = discovered;
  const { factsOf: readFacts, hashes, problems } = factReader(checkout, candidates, extract, options);
  const excluded = new ExcludedHelpers(checkout, isExcluded);
  const factsOf = remembering(excluded.tolerating(readFacts, extract, options.ast));
  const { toLink, divide } = await narrowToOneFile(discovered, extract, options);
  const linked = await linkFiles(checkout, toLink, factsOf);
  const testFiles = linked.filter(({ path, tests }) => (tests.length > 0 || options.standalone) && !isExcluded(path));
  const { listed, compared } = divide(testFiles, hashes);
  const churn = options.churn ? await readChurn(checkout, listed.map(pairOf)) : null;
  const timed = timingsOf(checkout, listed, options.timings);

  const follower = new Helpers(assertionNames(options.assertionNames));
  const production = new ProductionReach(checkout);
  const observe = (file: LinkedFile) => excluded.exempting(file, observeFile(file, follower, production));
  // Taken now, because the comparison reads files that only the merge base used.
  const readProblems = problemsOfTests(checkout, problems, linked).filter(({ file }) => !isExcluded(file));
  const affected = await compare(extract, options, discovered, { files: listed, factsNow: factsOf, observe });

  const files = await mapInTurns(listed, (file): FileRecord => {
    const { path, facts, source, tests } = file;
    const audit = observe(file);
    const signals = countSignals(file, {
      file: shownPath(checkout, path),
      source: source && shownPath(checkout, source.path),
      churn: churn?.get(path) ?? NO_CHURN,
      ...timed.of(path),
      standalone: tests.length === 0,
      audit,
    });
    return {
      signals,
      language: facts.language,
      runner: facts.runner,
      contentHash: hashes.get(path) as string,
      lineHashes: facts.lineHashes,
      reported: affected?.reported.has(path) ?? true,
      audit,
    };
  });
  const proved = options.proof && matchProofs(checkout, files, options.proof);
  const { root, commit, warning } = checkout;
  const allProblems = [...undiscovered, ...readProblems].map((problem) => shown(checkout, problem));
  // A file that is unread or left out today is named as such.
  const namedOtherwise = new Set([
    ...allProblems.map(({ file }) => file),
    ...leftOut.flatMap(({ paths = [] }) => paths),
  ]);
  const removed = (affected?.removed ?? []).map((path) => shownPath(checkout, path));
  return {
    record: {
      name,
      root,
      commit,
      files,
      ...(compared.length > 0 && { compared }),
      problems: allProblems.sort(byFile),
      leftOut,
      ...(proved && { proofs: proved.proofs }),
    },
    checkout,
    linked: listed,
    warnings: [warning, timed.warning, affected?.warning ?? null, proved?.warning ?? null].filter(
      (line) => line !== null,
    ),
    removed: removed.filter((file) => !namedOtherwise.has(file)),
  };
}

export async function discover({ root, since, patterns, standalone }: ExamineOptions) {
  const checkout = await openCheckout(root);
  const changes = since === undefined ? null : await changedSince(checkout, since);
  const { unsupported, ...testFiles } = findTestFiles(checkout, { patterns, standalone });
  const unopened = checkout.problems.filter(({ file }) => !testFiles.isExcluded(`${file}/`));
  return {
    name: basename(checkout.root),
    checkout,
    changes,
    undiscovered: [...unopened, ...unsupported],
    ...testFiles,
  };
}

/** The files that `since` selects; null without that option. */
async function compare(
  extract: Extract,
  { patterns, standalone, ast }: ExamineOptions,
  { checkout, changes, isExcluded }: Discovered,
  today: Pick<Comparison, 'files' | 'factsNow' | 'observe'>,
): Promise<Affected | null> {
  if (changes === null) return null;
  const { before } = changes;
  const candidatesBefore = findTestFiles(before, { patterns, standalone }).candidates;
  const { factsOf } = factReader(before, candidatesBefore, extract, { ast });
  const factsBefore = new ExcludedHelpers(before, isExcluded).tolerating(factsOf, extract, ast);
  return findAffected({ ...today, checkout, changes, candidatesBefore, factsBefore });
}

function remembering(factsOf: FactsOf): FactsOf {
  const known = new Map<string, ReturnType<FactsOf>>();
  return (path) => {
    const facts = known.get(path) ?? factsOf(path);
    known.set(path, facts);
    return facts;
  };
}

/** Lets the event loop turn between files, so that the pool is still fed with those of another repository. */
async function mapInTurns<From, To>(items: From[], convert: (item: From) => To): Promise<To[]> {
  const converted: To[] = [];
  for (const item of items) converted.push(convert(await setImmediate(item)));
  return converted;
}

function shown(checkout: Checkout, problem: Problem): Problem {
  return { ...problem, file: shownPath(checkout, problem.file) };
}

function pairOf({ path, source }: LinkedFile) {
  return { file: path, source: source?.path ?? null };
}

function byFile(a: Problem, b: Problem): number {
  return a.file < b.file ? -1 : 1;
}
