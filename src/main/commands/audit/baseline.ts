/** The findings that a team has accepted for now. No line or message is recorded, so edits around a test change nothing. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AuditFinding } from '../../../shared/audit.js';
import { isContractRule } from '../../../shared/audit-rules.js';
import { InputError } from '../../../shared/errors.js';
import type { LeftOut, RepoRecord } from '../../../shared/records.js';
import { BASELINE_VERSION, type BaselineEntry, parseBaseline } from '../../checkout/baseline-file.js';
import { openCheckout, type Place, repoPath, shownPath } from '../../checkout/checkout.js';
import { findTestFiles } from '../../checkout/test-files.js';
import { printableJson } from '../../output/inert.js';
import { isStream, statsOf } from '../../system/paths.js';
import { readInput } from '../../system/read-input.js';

const ONE_TOO_MANY = 'the baseline accepts fewer of this name, so the new one may be earlier in the file';

/** In folders left out for these reasons, a missing file was not necessarily deleted. */
const MAY_BE_ABSENT: LeftOut['reason'][] = ['sparse', 'submodule', 'repository', 'link'];

type Identity = Omit<BaselineEntry, 'count'>;

/** Whether this run found all the findings of a file. The path is relative to git's top level. */
export type Scope = (file: string) => boolean;

export interface BaselineUse {
  /** These are left out of the report. */
  accepted: AuditFinding[];
  /** Entries that accept more findings than exist. `count` is the surplus. */
  stale: BaselineEntry[];
}

export function readBaseline(path: string): BaselineEntry[] {
  return merged(parseBaseline(readInput(path, 'baseline'), path));
}

/**
 * The baseline that `--write-baseline` will replace. Throws if the file is not a baseline, so it is not overwritten.
 */
export function readReplacedBaseline(path: string): BaselineEntry[] {
  if (isStream(path) || !statsOf(path)?.size) return [];
  try {
    return readBaseline(path);
  } catch (error) {
    throw new InputError(`${(error as Error).message} Delete it, or give --write-baseline another file.`);
  }
}

/** `patterns` are all of the run's pathspecs, including the config's excludes. */
export async function scopeOf(place: Place, record: RepoRecord, patterns: string[]): Promise<Scope> {
  const { files, problems, leftOut } = record;
  const judged = new Map(
    files.map(({ signals, reported, audit }) => [
      repoPath(place, signals.file),
      reported && !audit?.tests.some(({ unread }) => unread),
    ]),
  );
  const unseen = [
    ...problems.filter(({ hidesTests }) => hidesTests).map(({ file }) => file),
    ...leftOut.filter(({ reason }) => MAY_BE_ABSENT.includes(reason)).map(({ path }) => path),
  ].map((path) => `${repoPath(place, path).replace(/\/$/, '')}/`);
  const checkout = await openCheckout(place.root);
  const { candidates } = findTestFiles(checkout, { patterns });
  const opened = new Set(candidates.map((file) => repoPath(place, shownPath(checkout, file))));
  // Only git can tell a deleted file from one that is not checked out.
  const knowsDeletions = checkout.warning === null;

  return (file) => {
    if (!file.startsWith(place.prefix) || unseen.some((path) => `${file}/`.startsWith(path))) return false;
    if (!existsSync(join(place.top, file))) return knowsDeletions;
    // A file that was opened and is not in the record holds no test any more.
    return judged.get(file) ?? opened.has(file);
  };
}

export function applyBaseline(entries: BaselineEntry[], findings: AuditFinding[], place: Place, inScope: Scope) {
  const unused = new Map(entries.map((entry) => [keyOf(entry), { ...entry }]));
  const accepted: AuditFinding[] = [];
  const fresh: AuditFinding[] = [];
  for (const finding of findings) {
    const entry = unused.get(keyOf(identify(finding, place)));
    if (entry && entry.count > 0) {
      entry.count--;
      accepted.push(finding);
    } else fresh.push(entry ? { ...finding, message: `${finding.message}; ${ONE_TOO_MANY}` } : finding);
  }
  const stale = [...unused.values()].filter(({ file, count }) => count > 0 && inScope(file));
  return { findings: fresh, baseline: { accepted, stale } };
}

/** The new baseline: this run's findings. Entries for files outside this run are left unchanged. */
export function updateBaseline(old: BaselineEntry[], findings: AuditFinding[], place: Place, inScope: Scope) {
  const kept = old.filter(({ file }) => !inScope(file));
  const found = merged(findings.map((finding) => ({ ...identify(finding, place), count: 1 })));
  // A file that was read in part is out of scope and yet has findings.
  return { entries: merged([...kept, ...found], Math.max), kept };
}

export function baselineDocument(entries: BaselineEntry[]): string {
  return `${printableJson({ version: BASELINE_VERSION, findings: entries })}\n`;
}

function identify({ file, test, rule, gates }: AuditFinding, place: Place): Identity {
  const isAdvisory = !gates && !isContractRule(rule);
  return { file: repoPath(place, file), test, rule, ...(isAdvisory && { advisory: true }) };
}

function keyOf({ file, test, rule, advisory = false }: Identity): string {
  return JSON.stringify([file, test, rule, advisory]);
}

/** One entry for each identity, in an order that keeps diffs small. */
function merged(entries: BaselineEntry[], combine = (a: number, b: number) => a + b): BaselineEntry[] {
  const byKey = new Map<string, BaselineEntry>();
  for (const entry of entries) {
    const key = keyOf(entry);
    byKey.set(key, { ...entry, count: combine(byKey.get(key)?.count ?? 0, entry.count) });
  }
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
}
