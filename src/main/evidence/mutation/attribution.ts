/** Works out whether a report has per-test coverage and kills for every mutant, and explains what is missing. */

import type { Sample } from '../../../shared/mutation.js';
import { counted } from '../../output/wording.js';
import type { MutationReport, ReportedMutant } from './report.js';

interface Attribution {
  /** `kills` includes coverage. */
  knows: 'kills' | 'coverage' | 'nothing';
  /** Each continues the sentence "The report …". */
  limits: string[];
}

export type Dialect = 'javascript' | 'dotnet' | 'swift';

/** If this many mutants are covered by several tests and each has one killer, the run must have used bail. */
const LONE_KILLS_THAT_MEAN_BAIL = 20;

const ADVICE: Record<Dialect, { coverage: string; bail: string }> = {
  javascript: {
    coverage: 'Run Stryker with coverageAnalysis "perTest" and the plugin for your test runner.',
    bail: 'Run Stryker with disableBail true.',
  },
  dotnet: { coverage: 'Run Stryker with coverage-analysis "perTest".', bail: 'Run Stryker with --disable-bail.' },
  swift: { coverage: 'Run useless mutate with coverage.', bail: 'Run useless mutate again.' },
};

/** Reduced reports name no language, so it is inferred from the mutated files. */
export function dialectOf({ files }: MutationReport): Dialect {
  const paths = Object.keys(files);
  if (paths.some((path) => /\.(?:cs|fs|vb)$/i.test(path))) return 'dotnet';
  return paths.some((path) => path.endsWith('.swift')) ? 'swift' : 'javascript';
}

/** Only killed and surviving mutants give per-test data: a time-out names no killer. */
export function isJudged({ status }: { status: string }): boolean {
  return status === 'Killed' || status === 'Survived';
}

/** A killed mutant with no killer listed. In Stryker.NET an empty list means every test, so it does not count. */
export function lacksKiller({ status, killedBy }: ReportedMutant, dialect: Dialect): boolean {
  return status === 'Killed' && (killedBy === undefined || (killedBy.length === 0 && dialect !== 'dotnet'));
}

export function attributionOf(report: MutationReport): Attribution {
  const dialect = dialectOf(report);
  const judged = mutantsOf(report).filter(isJudged);
  if (judged.length === 0) return { knows: 'nothing', limits: ['has no mutant that was killed or survived.'] };
  if (!hasCoverage(report, judged)) {
    const limit = `does not say which tests cover each mutant, so it gives no figures. ${ADVICE[dialect].coverage}`;
    return { knows: 'nothing', limits: [limit] };
  }

  const killed = judged.filter(({ status }) => status === 'Killed');
  const cause = whyKillersAreUnknown(report, killed);
  if (cause) return { knows: 'coverage', limits: [`${cause}, so it gives coverage only. ${ADVICE[dialect].bail}`] };

  const limits = [];
  const nameless = killed.filter((mutant) => lacksKiller(mutant, dialect)).length;
  if (nameless > 0) limits.push(`names no killer for ${counted(nameless, 'killed mutant')}, which no figure counts.`);
  if (report.config?.disableBail === undefined && dialect !== 'swift') {
    limits.push('does not say whether bail was off. If it was on, kills are too few and unique kills too many.');
  }
  return { knows: 'kills', limits };
}

function hasCoverage({ config, testFiles = {} }: MutationReport, judged: ReportedMutant[]): boolean {
  const isPerTest = !['off', 'all'].includes(config?.coverageAnalysis ?? '') && config?.testRunner !== 'command';
  const listsTests = Object.values(testFiles).some(({ tests }) => tests.length > 0);
  const namesTests = (mutant: ReportedMutant) => mutant.coveredBy?.length || (mutant.static && mutant.killedBy?.length);
  return isPerTest && listsTests && judged.some(namesTests);
}

function whyKillersAreUnknown({ config }: MutationReport, killed: ReportedMutant[]): string | null {
  if (killed.length > 0 && !killed.some(({ killedBy }) => killedBy?.length)) return 'names no killers';
  if (config?.disableBail === true) return null;
  if (config?.disableBail === false) return 'was made with bail on, which stops at the first killer';
  const contested = killed.filter(({ coveredBy = [] }) => coveredBy.length > 1);
  const isOneEach = contested.every(({ killedBy = [] }) => killedBy.length <= 1);
  return isOneEach && contested.length >= LONE_KILLS_THAT_MEAN_BAIL
    ? 'never names two killers of a mutant, as if bail was on'
    : null;
}

export interface ReportedSample extends Sample {
  /** Continues the sentence "The report …". */
  limit: string;
}

export function mutantsOf<Mutant>({ files }: { files: Record<string, { mutants: Mutant[] }> }): Mutant[] {
  return Object.values(files).flatMap(({ mutants }) => mutants);
}

/** What `useless mutate` records of a run that drew `drawn` of the `covered` mutants. */
export function sampleRecord(drawn: number, covered: number, filtered: boolean): MutationReport['sample'] {
  return (drawn < covered || filtered) && { covered, filtered };
}

/** Null for a complete report. One that lacks results can show that a test is useful, but not that it is redundant. */
export function sampleOf(report: MutationReport): ReportedSample | null {
  const { sample } = report;
  const mutants = mutantsOf(report);
  // A mutant that does not compile, or that breaks the runner, is invalid: no further run gives it a verdict.
  const unfinished = mutants.filter(({ status }) => status === 'Pending').length;
  const drawnFrom = sample === undefined ? countByIds(report, mutants) : sample ? sample.covered : 0;
  const undrawn = Math.max(drawnFrom - mutants.filter(({ status }) => !isNeverRun(status)).length, 0);
  const filtered = sample ? sample.filtered : false;
  const dialect = dialectOf(report);
  const nameless = mutants.filter((mutant) => lacksKiller(mutant, dialect)).length;
  if (undrawn + unfinished + nameless === 0 && !filtered) return null;

  const tested = mutants.filter((mutant) => isJudged(mutant) || mutant.status === 'Timeout').length - nameless;
  const total = tested + undrawn + unfinished + nameless;
  const about = sample === undefined && undrawn > 0 ? 'about ' : '';
  const steps = [
    undrawn > 0 && `run ${about}${undrawn} more with useless mutate --max 0`,
    unfinished > 0 && `get a verdict on the ${unfinished} that did not run`,
    nameless > 0 && `get the killers of the ${nameless} without any`,
    filtered && 'run every test, without --filter',
  ];
  const size = `verdicts on ${tested} of ${about}${counted(total, 'mutant')}${filtered ? ', from some of the tests' : ''}`;
  const limit = `is a sample (${size}), so it cannot show that a test is redundant. To settle that, ${steps.filter(Boolean).join(', and ')}.`;
  return { tested, total, limit };
}

export function isNeverRun(status: ReportedMutant['status']): boolean {
  return status === 'NoCoverage' || status === 'Ignored';
}

/**
 * For a report with the settings of `useless mutate` and no `sample` field. Mutants are numbered from 0 before any is
 * drawn, and a sample lists only covered ones, so the highest id tells about how many there were. 0 for other reports.
 */
function countByIds({ config = {} }: MutationReport, mutants: ReportedMutant[]): number {
  const { testRunner, coverageAnalysis, disableBail, ignoreStatic } = config;
  const isOurs = disableBail && (testRunner === 'swift' || (ignoreStatic && coverageAnalysis === 'perTest'));
  if (!isOurs || mutants.some(({ id, status }) => isNeverRun(status) || !/^\d+$/.test(id))) return 0;
  return mutants.reduce((count, { id }) => Math.max(count, Number(id) + 1), 0);
}
