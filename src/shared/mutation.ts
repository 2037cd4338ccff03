/** Mutation reports once they are matched to a scan, and what the join finds in them. */

/** Where a test is written. */
export interface Place {
  file: string;
  /** The module that the file tests. */
  source: string | null;
  /** The index into the file's units; null when only the file is known. */
  unit: number | null;
}

/** A site with all its cases, or several sites that the report cannot tell apart, or a test that matches no site. */
export interface EvidenceTest {
  places: Place[];
  /** It is in a report that names every killer. */
  attributed: boolean;
  /** It is in a report that is a sample, so it may kill mutants that no report has a verdict on. */
  sampled: boolean;
  lines: number;
  durationMs: number | null;
}

export interface EvidenceMutant {
  /** Relative to the scanned root, where the report could be laid over the checkout. */
  source: string;
  status: string;
  /** All its killers are named. */
  attributed: boolean;
  /** Distinct indexes into the tests. Every killer also covers. */
  coveredBy: Int32Array;
  killedBy: Int32Array;
  change?: Pick<Survivor, 'line' | 'mutator' | 'replacement'>;
}

/** A mutant that a test or file covers and does not kill. A report need not say where or what it is. */
export interface Survivor {
  file: string;
  line?: number;
  mutator?: string;
  replacement?: string;
  killedByOthers: boolean;
}

export interface Evidence {
  tests: EvidenceTest[];
  mutants: EvidenceMutant[];
}

/** Counts of `Killed` and `Survived` mutants. What depends on the killers is null if a report does not name them all. */
export interface Kills {
  covered: number;
  killed: number | null;
  /** Killed over covered, from 0 to 1; null if it covers nothing. */
  killRate: number | null;
  /** From -1 to 1: how much more often it kills a mutant than the tests that cover the same one do on average. */
  killLift: number | null;
  /** Kills that nothing else makes. A sample cannot show that there are none, so it gives null for 0. */
  unique: number | null;
  /** The figures are those of a sample of the mutants. */
  sampled: boolean;
}

export interface FileMutation extends Kills {
  /** The same, for the mutants in the file's `source`; null if it has none. */
  ownCovered: number | null;
  ownKilled: number | null;
  ownRate: number | null;
  matchedUnits: number;
}

export interface UnitMutation extends Kills {
  /** Other sites that the report cannot tell from this one. The figures are those of them all together. */
  pooledWith: number;
  /** For a test without a unique kill, the one other test that makes most of its kills, if that is 90% or more. */
  redundantWith: { test: string; file: string; line: number; share: number } | null;
  /** In the subset that keeps every kill. Null if it covers no mutant or its kills are unknown, and beside a sample. */
  inSubset: boolean | null;
}

/** A small set of tests that makes every kill that the matched tests make together. */
export interface Subset {
  tests: number;
  kills: number;
  weightedBy: 'runtime' | 'count';
  /** The other tests that cover a mutant. `seconds` is null without timings. */
  outside: { tests: number; lines: number; seconds: number | null };
}

/** `tested` mutants have a verdict, of the `total` that would need one to show redundancy. */
export interface Sample {
  tested: number;
  total: number;
}

export interface MutantTotals {
  mutants: number;
  killed: number;
  survivedCovered: number;
  noCoverage: number;
  timedOut: number;
}

export interface MutationSummary extends MutantTotals {
  /** Tests as the reports list them, one for each case; those that cover a mutant; those of them that have a site. */
  tests: number;
  coveringTests: number;
  matchedTests: number;
  /** Sites that have evidence. */
  matchedUnits: number;
  /** Sites that cover a mutant and kill nothing that another test does not. Null without a complete report. */
  redundantUnits: number | null;
  /** Null if any report is a sample. */
  subset: Subset | null;
  /** The reports that are samples, added up; null if none is. */
  sample: Sample | null;
  /** One sentence for each thing that limits the evidence. */
  notes: string[];
}

/** The sites of a test, without the places that name only a file. */
export function sitesOf({ places }: EvidenceTest): Place[] {
  return places.filter(({ unit }) => unit !== null);
}
