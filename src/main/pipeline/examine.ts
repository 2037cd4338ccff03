/** The pipeline up to the store: discover, extract, link, count. It knows nothing of scores. */
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { FileRecord, Problem, RepoRecord } from '../../store/records.js';
import type { Churn } from '../../store/signals.js';
import { Helpers } from '../audit/helpers.js';
import { assertionNames } from '../audit/names.js';
import { observeFile } from '../audit/observe.js';
import { type Checkout, openCheckout, shownPath } from '../checkout/checkout.js';
import { readChurn } from '../checkout/churn.js';
import { changedSince } from '../checkout/since.js';
import { findTestFiles, type TestFileOptions } from '../checkout/test-files.js';
import { hasTestName } from '../checkout/test-paths.js';
import { type LinkedFile, linkFiles } from '../link/link.js';
import { countSignals } from '../signals/count.js';
import { factReader, type ReadOptions } from './facts.js';
import type { Extract } from './pool.js';
import { type Timings, timingsOf } from './timings.js';

export interface ExamineOptions extends TestFileOptions, ReadOptions {
  root: string;
  /** Report only the files that changed since the merge base with this ref, or whose helpers did. */
  since?: string;
  timings?: Timings;
  /** Read the git log, which no score needs. */
  churn?: boolean;
  /** Also observe what the audit judges. */
  audit?: { assertionNames?: string[] };
  /** Receives the located facts, which the record holds only as counts. */
  onLinked?: (checkout: Checkout, files: LinkedFile[]) => void;
}

export interface Examined {
  record: RepoRecord;
  /** One line each, for stderr: what limits the result without being one file's problem. */
  warnings: string[];
}

const NO_CHURN: Churn = { testCommits: null, sourceCommits: null, coChangeCommits: null };

type Discovered = Awaited<ReturnType<typeof discover>>;

export async function examineRepo(extract: Extract, options: ExamineOptions, found?: Discovered): Promise<Examined> {
  const { name, checkout, candidates, changed, undiscovered, leftOut } = found ?? (await discover(options));
  const { factsOf, hashes, problems } = factReader(checkout, candidates, extract, options);
  const linked = await linkFiles(checkout, candidates, factsOf);
  const listed = linked.filter((file) => file.tests.length > 0 || options.standalone);
  options.onLinked?.(checkout, listed);
  const churn = options.churn ? await readChurn(checkout, listed.map(pairOf)) : null;
  const timed = timingsOf(checkout, listed, options.timings);

  const follower = options.audit && new Helpers(assertionNames(options.audit.assertionNames));

  const files = await mapInTurns(listed, (file): FileRecord => {
    const { path, facts, source, helpers, tests } = file;
    const audit = follower && observeFile(file, follower);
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
      reported: changed === null || [path, ...helpers].some((used) => changed.has(used)),
      audit,
    };
  });
  const { root, commit, warning } = checkout;
  const allProblems = [...undiscovered, ...weighed(problems, linked)].map((problem) => shown(checkout, problem));
  return {
    record: { name, root, commit, files, problems: allProblems.sort(byFile), leftOut },
    warnings: [warning, timed.warning].filter((line) => line !== null),
  };
}

export async function discover({ root, since, patterns, standalone }: ExamineOptions) {
  const checkout = await openCheckout(root);
  const changed = since === undefined ? null : await changedSince(checkout, since);
  const { candidates, unsupported, leftOut } = findTestFiles(checkout, { patterns, standalone });
  const undiscovered = [...checkout.problems, ...unsupported.map(unsupportedFile)];
  return { name: basename(checkout.root), checkout, candidates, changed, undiscovered, leftOut };
}

/** Lets the event loop turn between files, so that the pool is still fed with those of another repository. */
async function mapInTurns<From, To>(items: From[], convert: (item: From) => To): Promise<To[]> {
  const converted: To[] = [];
  for (const item of items) converted.push(convert(await setImmediate(item)));
  return converted;
}

function unsupportedFile(file: string): Problem {
  return { file, kind: 'unsupported', line: null, cause: 'this kind of file cannot be analysed', hidesTests: true };
}

/** Test folders hold broken files on purpose, as input. Such a file has no test, no test's name and no test that uses it. */
function weighed(problems: Problem[], linked: LinkedFile[]): Problem[] {
  const used = new Set(linked.flatMap(({ path, tests, helpers }) => (tests.length > 0 ? [path, ...helpers] : [])));
  const isInput = ({ file, kind }: Problem): boolean => kind === 'syntax' && !used.has(file) && !hasTestName(file);
  return problems.map((problem) => (isInput(problem) ? { ...problem, hidesTests: false } : problem));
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
