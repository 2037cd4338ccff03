/** Narrows the ranking by search, finding and score. */
import { PROOF_VERDICTS } from '../../../shared/proof.js';
import { FINDING_ORDER } from '../../../shared/rows.js';
import { isFlagged } from '../data.js';
import type { Choice } from './dom.js';
import { failsGate, isFile, type Report, type Row, type Test, type TestFile } from './report.js';
import { matchesFile, matchesTest, parseSearch, type Search } from './search.js';

export type Level = 'files' | 'tests';

export interface Filter {
  level: Level;
  query: string;
  /** One of {@link findingChoices}. */
  finding: string;
  /** The lowest score of the chosen histogram bar. */
  band: number | null;
}

/** The files that pass a filter. One that passes only through some of its tests maps to those, and the others to null. */
export type FoundFiles = Map<TestFile, Test[] | null>;

export const LEVELS: Choice<Level>[] = [
  ['files', 'Files'],
  ['tests', 'Tests'],
];

export const NO_FILTER: Filter = { level: 'files', query: '', finding: '', band: null };

export const BAND_WIDTH = 5;

/** The ranking gives these to a file as a whole. Every other choice is about the tests that a file holds. */
const FILE_FINDINGS = ['', 'flagged', ...FINDING_ORDER];

/** The lowest score of the row's band. A score of 100 belongs to the last one. */
export function bandOf({ score }: Row): number {
  return Math.min(100 - BAND_WIDTH, BAND_WIDTH * Math.floor(score / BAND_WIDTH));
}

/** From the whole report, so that a choice stays valid when the repository changes. */
export function findingChoices({ repos, rules, guidance, enoughMutants }: Report): Choice[] {
  const files = repos.flatMap((repo) => repo.files);
  const tests = files.flatMap((file) => file.tests);
  const measured = files.filter(({ sampled }) => sampled !== undefined);
  // A test that kills none of a sample may kill a mutant outside it.
  const mutants = `${enoughMutants}+ ${measured.some(({ sampled }) => sampled) ? 'sampled ' : ''}mutants`;
  const present = new Set<string>([...files, ...tests].map(({ finding }) => finding));
  for (const { rule, gates } of repos.flatMap(({ audit }) => audit)) if (gates) present.add(rule);
  const findings = Object.keys({ ...rules, ...guidance }).filter((finding) => present.has(finding));
  const verdicts = PROOF_VERDICTS.filter((verdict) => tests.some(({ proved }) => proved?.verdict === verdict));
  return [
    ['', 'Any finding'],
    ['flagged', 'All but clean'],
    ['gating', 'Fails the audit'],
    ...(measured.length > 0 ? [['no-kills', `Kills none of ${mutants}`] as const] : []),
    ...findings.map((finding): Choice => [finding, finding]),
    ...verdicts.map((verdict): Choice => [verdict, `prove: ${verdict}`]),
  ];
}

export function foundTests(tests: Test[], { query, finding, band }: Filter): Test[] {
  const search = parseSearch(query);
  return tests.filter((test) => isInBand(test, band) && hasFinding(test, finding) && matchesTest(test, search));
}

export function foundFiles(files: TestFile[], { query, finding, band }: Filter): FoundFiles {
  const search = parseSearch(query);
  const found: FoundFiles = new Map();
  for (const file of files.filter((each) => isInBand(each, band))) {
    const tests = testsThatPass(file, search, finding);
    if (tests === null || tests.length > 0) found.set(file, tests);
  }
  return found;
}

/** Null if the file passes as a whole. */
function testsThatPass(file: TestFile, search: Search, finding: string): Test[] | null {
  const isAboutFile = FILE_FINDINGS.includes(finding);
  const withFinding = (tests: Test[]) => tests.filter((test) => hasFinding(test, finding));
  if (matchesFile(file, search)) {
    const tests = isAboutFile ? [] : withFinding(file.tests);
    return tests.length === 0 && hasFinding(file, finding) ? null : tests;
  }
  const tests = file.tests.filter((test) => matchesTest(test, search));
  return isAboutFile && hasFinding(file, finding) ? tests : withFinding(tests);
}

function isInBand(row: Row, band: number | null): boolean {
  return band === null || bandOf(row) === band;
}

function hasFinding(row: Row, finding: string): boolean {
  if (finding === '' || row.finding === finding) return true;
  if (finding === 'flagged') return isFlagged(row);
  if (finding === 'gating') return failsGate(row);
  if (finding === 'no-kills') return row.isMeasured && row.killRate === 0;
  if (!isFile(row) && row.proved?.verdict === finding) return true;
  return row.audit.some(({ rule, gates }) => gates && rule === finding);
}
