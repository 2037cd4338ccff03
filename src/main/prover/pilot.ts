/**
 * Where many files test one entry point, most of what a test reaches is shared, and most faults there break every test
 * or none. A sample of those says nothing about any one test. So a few tests first try many faults, and the faults
 * that they all treat alike are left out of every sample.
 */
import { hash } from 'node:crypto';
import { groupBy } from '../../shared/collections.js';
import type { Attempt, FileJob } from './plugins/protocol.js';
import { type Processes, Rounds } from './rounds.js';
import type { Site } from './selection.js';

const FEWEST_FILES = 12;
const MOST_PILOTS = 24;
/** Agreement among fewer tests than this could be chance. */
const FEWEST_AGREEING = 8;

/** The files whose source under test, or lack of one, is that of many others. */
export function filesSharingCode(sites: Site[]): Set<string> {
  const groups = [...groupBy(sites, ({ source }) => source).values()];
  const files = groups.map((group) => [...new Set(group.map(({ file }) => file))]);
  return new Set(files.filter(({ length }) => length >= FEWEST_FILES).flat());
}

/** One test from each of some files, in a seeded order. A table would run the long sample once for each case. */
export function choosePilots(sites: Site[], seed: number): Site[] {
  const rank = ({ file, unit }: Site) => hash('sha1', `${seed} ${file} ${unit.fullName}`);
  const single = sites.filter(({ audit, unit }) => !audit.skipped && unit.staticCases === 1);
  const ordered = single.map((site) => ({ site, rank: rank(site) })).sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const byFile = groupBy(ordered, ({ site }) => site.file);
  return [...byFile.values()].slice(0, MOST_PILOTS).flatMap(([first]) => first?.site ?? []);
}

/** Runs the pilots, and gives the faults that tell none of them apart. */
export async function findSettled(processes: Processes, pilots: Map<string, FileJob>): Promise<number[]> {
  const attempts: Attempt[] = [];
  await new Rounds(processes, pilots, {
    onResult: (result) => attempts.push(...result.attempts),
    onFileDone() {},
  }).run();
  return settledBy(attempts);
}

export function settledBy(attempts: Attempt[]): number[] {
  const byFault = groupBy(
    attempts.filter(({ hit }) => hit),
    ({ fault }) => fault,
  );
  const agree = (runs: Attempt[]) => new Set(runs.map(({ outcome }) => outcome === 'pass')).size === 1;
  return [...byFault].filter(([, runs]) => runs.length >= FEWEST_AGREEING && agree(runs)).map(([fault]) => fault);
}
