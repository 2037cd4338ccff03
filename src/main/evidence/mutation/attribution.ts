/** Works out whether a report has per-test coverage and kills, and explains what is missing. */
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
  const judged = Object.values(report.files).flatMap(({ mutants }) => mutants.filter(isJudged));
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
