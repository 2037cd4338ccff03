/** Runs the pipeline on both sides of a change, and has the store compare them. */

import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../shared/errors.js';
import type { Problem } from '../../../shared/records.js';
import type { LocatedChange, SuiteCounts } from '../../../shared/review.js';
import { byPlace } from '../../../shared/rows.js';
import type { Store } from '../../../store/index.js';
import { type Checkout, repoPath } from '../../checkout/checkout.js';
import { configOfSnapshot, type SnapshotConfig } from '../../checkout/config.js';
import { openRevisions, type RevisionOptions, type Revisions } from '../../checkout/revisions.js';
import { runnerRulesFor } from '../../checkout/runners/index.js';
import { findTestFiles, isTestSide } from '../../checkout/test-files.js';
import { languageOf } from '../../checkout/test-paths.js';
import { type Examined, examineRepo } from '../examine.js';
import { type ReadOptions, withCache } from '../facts.js';
import type { LinkedFile } from '../link/linked-file.js';
import type { Extract } from '../pool.js';
import { areFew, candidatesUsing } from './scope.js';
import { baselineChanges, configChanges } from './settings.js';
import { describeTests, lostSubjects } from './tests.js';

export interface ReviewOptions extends RevisionOptions, ReadOptions {
  patterns: string[];
  config?: string;
  /** Every change gates, but for a repair. */
  strict?: boolean;
  /** Read every test file, so that the summary counts the whole suite. */
  totals?: boolean;
}

export interface ReviewSummary {
  /** Whether the counts are of the whole suite, or of the files that the change reaches. Their difference is the same. */
  scope: 'suite' | 'change';
  /** The test files that the change reaches. */
  files: number;
  before: SuiteCounts;
  after: SuiteCounts;
}

export interface Review {
  revisions: Revisions;
  /** By file and line. */
  changes: LocatedChange[];
  summary: ReviewSummary;
  /** Neither side has a test file. */
  isEmpty: boolean;
  /** The changed files that cannot be read now, and those that could not be read at the base. */
  unread: Problem[];
  unreadAtBase: Problem[];
  warnings: string[];
  /** Today's test files that the change reaches. */
  linked: LinkedFile[];
  /** Today's side, and its tests whose code, with that of their helpers, the base did not have. */
  examined: Examined;
  edited: { file: string; unit: number }[];
}

/** The files that can decide what a runner collects and how it runs it. */
const RUNNER_SETTINGS =
  /\.(?:jsonc?|ya?ml|toml|ini|cfg|opts|csproj|projitems)$|rc$|(?:conf|config|workspace|mocharc)\.\w+$/i;

export async function reviewChange(parse: Extract, opening: Promise<Store>, options: ReviewOptions): Promise<Review> {
  const revisions = await openRevisions(options);
  const { before, after, paths } = revisions;
  const lacking = revisions.unknown.find((path) => languageOf(path) && isTestSide(after, path));
  if (lacking) throw new InputError(`this partial clone lacks an earlier version of ${lacking}. ${revisions.remedy}`);

  const warnings: string[] = [];
  const config = await configOfSnapshot(after, options.config);
  const oldConfig = await configOfSnapshot(before, options.config).catch((error: Error) => {
    warnings.push(`at the base, ${error.message} Today's settings are used for both sides.`);
    return config;
  });
  const [was, is] = [discover(before, oldConfig, options), discover(after, config, options)];
  const touched = new Set([...paths, ...selectedDifferently(was, is, paths)]);

  // Both sides know the same names as assertions, so that a new name does not look like a repair.
  const { assertionNames } = config;
  const { extract } = withCache(parse, new Map());
  const examine = (side: Discovered, name: string, wanted: Set<string>) => {
    const candidates = side.candidates.filter((path) => wanted.has(path));
    const found = { ...side, name, candidates, changes: null, undiscovered: side.unsupported };
    return examineRepo(extract, { ...options, assertionNames }, found);
  };
  const { old, now, isWhole } = await examineBoth(was, is, touched, examine, options.totals);

  const isTouched = ({ path, helpers }: LinkedFile) => [path, ...helpers].some((each) => touched.has(each));
  const reached = new Set([...old.linked, ...now.linked].filter(isTouched).map(({ path }) => path));
  for (const path of differentlyLinked(old.linked, now.linked)) reached.add(path);
  const isRead = new Set(is.candidates);
  const isHidden = ({ path }: LinkedFile) =>
    after.files.has(path) && !isRead.has(path) && (is.isExcluded(path) || was.candidates.includes(path));
  const hidden = old.linked.filter((file) => isHidden(file) && !now.linked.some(({ path }) => path === file.path));

  const unreadIn = ({ record }: Examined) =>
    record.problems.filter(({ hidesTests, file }) => hidesTests && paths.has(repoPath(after, file)));
  const [unreadAtBase, unread] = [unreadIn(old), unreadIn(now)];
  const oldTests = describeTests(
    old.linked.filter((file) => reached.has(file.path) && !hidden.includes(file)),
    {
      checkout: before,
      assertionNames,
      isUnknown: unknownTo(after, before, unread),
      lostSubjectOf: lostSubjects(before, after, paths),
    },
  );
  const linked = now.linked.filter(({ path }) => reached.has(path));
  const wasUnknown = unknownTo(before, after, unreadAtBase);
  // The tests of a file that the base left out are not new, and were not judged.
  const isUnknown = (path: string) =>
    wasUnknown(path) || (!paths.has(path) && !old.linked.some((file) => file.path === path));
  const newTests = describeTests(linked, { checkout: after, assertionNames, isUnknown });

  const store = await opening;
  for (const { record } of [old, now]) {
    // Files are not compared for copied lines.
    const files = record.files.map((file) => ({ ...file, lineHashes: [] }));
    await store.load({
      ...record,
      files: isWhole ? files : files.filter(({ signals }) => reached.has(repoPath(after, signals.file))),
    });
  }
  const compared = await store.compare(oldTests, newTests);
  const changes = [
    ...compared.changes,
    ...configChanges(revisions, oldConfig, config, hidden),
    ...(await baselineChanges(revisions, compared.followed)),
  ];
  const oldCode = new Set(oldTests.map(({ deepCode }) => deepCode));
  const hasTests = isWhole ? old.linked.length + now.linked.length > 0 : true;
  return {
    revisions,
    changes: changes.map((change) => (options.strict ? underStrict(change) : change)).sort(byPlace),
    summary: { scope: isWhole ? 'suite' : 'change', files: reached.size, ...compared.counts },
    isEmpty: !hasTests && unread.length + unreadAtBase.length === 0,
    unread,
    unreadAtBase,
    warnings: [...warnings, ...now.warnings],
    linked,
    examined: now,
    edited: newTests.filter(({ deepCode, isUnknown }) => !isUnknown && !oldCode.has(deepCode)),
  };
}

type Discovered = ReturnType<typeof discover>;

function discover(checkout: Checkout, { exclusions }: SnapshotConfig, { patterns }: ReviewOptions) {
  return { checkout, ...findTestFiles(checkout, { patterns: [...patterns, ...exclusions] }) };
}

/** The files that a change of settings adds to the suite, takes out of it, or has the runner treat in another way. */
function selectedDifferently(was: Discovered, is: Discovered, paths: Set<string>): string[] {
  const [old, now] = [new Set(was.candidates), new Set(is.candidates)];
  const mayDiffer = [...paths].some((path) => RUNNER_SETTINGS.test(path));
  const settingsOf = ({ checkout }: Discovered, path: string) => runnerRulesFor(checkout, path)?.settingsFor(path);
  return [...new Set([...old, ...now])].filter(
    (path) =>
      old.has(path) !== now.has(path) || (mayDiffer && !isDeepStrictEqual(settingsOf(was, path), settingsOf(is, path))),
  );
}

/** Reads the same files on both sides. Today's come first, and the base then parses only what differs. */
async function examineBoth(
  was: Discovered,
  is: Discovered,
  touched: Set<string>,
  examine: (side: Discovered, name: string, wanted: Set<string>) => Promise<Examined>,
  totals = false,
) {
  const using = new Set(
    [was, is].flatMap(({ checkout, candidates }) => candidatesUsing(checkout, candidates, touched)),
  );
  const others = is.candidates.filter((path) => !using.has(path));
  const isWhole = totals || areFew(is.checkout, others);
  const wanted = isWhole ? new Set([...using, ...others]) : using;
  const now = await examine(is, 'after', wanted);
  return { now, old: await examine(was, 'before', wanted), isWhole };
}

/** An unchanged file gains or loses its tests when the last class that inherits them comes or goes. */
function differentlyLinked(old: LinkedFile[], now: LinkedFile[]): string[] {
  const countsIn = (files: LinkedFile[]) => new Map(files.map(({ path, tests }) => [path, tests.length]));
  const [before, after] = [countsIn(old), countsIn(now)];
  return [...before.keys(), ...after.keys()].filter((path) => before.get(path) !== after.get(path));
}

/** Whether `other` cannot tell what became of a file of `own`. An unread file that only `other` has may be it, renamed. */
function unknownTo(other: Checkout, own: Checkout, unread: Problem[]): (path: string) => boolean {
  const paths = unread.map(({ file }) => repoPath(other, file));
  const mayBeRenamed = paths.some((path) => !own.files.has(path));
  return (path) => paths.includes(path) || (mayBeRenamed && !other.files.has(path));
}

function underStrict(change: LocatedChange): LocatedChange {
  return { ...change, gates: change.kind !== 'repaired' };
}
