/**
 * Where many files test one entry point, most of what a test reaches is shared, and most faults there break every test
 * or none. A sample of those says nothing about any one test. So a few tests first try many faults. Later samples
 * leave out the faults that those tests all treat alike, and begin with the ones that divide them most evenly.
 */
import { hash } from 'node:crypto';
import { groupBy } from '../../shared/collections.js';
import type { Attempt, FileJob, PilotFindings } from './plugins/protocol.js';
import { type Processes, Rounds } from './rounds.js';
import type { Site } from './selection.js';

const FEWEST_FILES = 12;
const MOST_PILOTS = 24;
/** Agreement among fewer tests than this could be chance. */
const FEWEST_RUNS = 8;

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

export async function runPilots(processes: Processes, pilots: Map<string, FileJob>): Promise<PilotFindings> {
  const attempts: Attempt[] = [];
  await new Rounds(processes, pilots, {
    onResult: (result) => attempts.push(...result.attempts),
    onFileDone() {},
  }).run();
  return findingsOf(attempts);
}

export function findingsOf(attempts: Attempt[]): PilotFindings {
  const byFault = groupBy(
    attempts.filter(({ hit }) => hit),
    ({ fault }) => fault,
  );
  const spreads = [...byFault]
    .filter(([, runs]) => runs.length >= FEWEST_RUNS)
    .map(([fault, runs]) => {
      const passed = runs.filter(({ outcome }) => outcome === 'pass').length;
      return { fault, spread: (passed * (runs.length - passed)) / runs.length };
    })
    .sort((a, b) => b.spread - a.spread || a.fault - b.fault);
  return {
    telling: spreads.filter(({ spread }) => spread > 0).map(({ fault }) => fault),
    settled: spreads.filter(({ spread }) => spread === 0).map(({ fault }) => fault),
  };
}
