import type { Problem } from '../../shared/records.js';
import type { Finding, Scored, ScoredUnit, SignalName, Summary, Weighting, Weights } from '../../shared/rows.js';
import { FINDING_ORDER } from '../../shared/rows.js';
import type { Database } from '../database.js';
import { storedCoefficients } from '../strength/coefficients.js';
import { WEIGHTS } from './weights.js';

const TEST_FIELDS = ['name', 'fullName', 'titlePattern', 'line', 'endLine', 'staticCases', 'features', 'cannotFail'];

/** The reported files of a repository, worst first. */
export async function readRows(database: Database, repo: string): Promise<Scored[]> {
  const files = new Map<string, Scored>();
  for await (const { fields, rows } of database.query('score/rows', repo)) {
    const [unit, standalone] = [fields.indexOf('unit'), fields.indexOf('standalone')];
    const toScript = rowBuilder<Scored>(fields, ['unit', ...TEST_FIELDS]);
    const toFile = rowBuilder<Scored>(fields, ['unit', 'standalone', ...TEST_FIELDS]);
    const toTest = rowBuilder<ScoredUnit>(fields, ['unit', 'standalone', 'units']);
    for (const values of rows) {
      if (values[unit] === 0) {
        const file = values[standalone] ? toScript(values) : toFile(values);
        files.set(file.file, file);
      } else {
        const test = toTest(values);
        files.get(test.file)?.units.push(test);
      }
    }
  }
  return [...files.values()];
}

export async function readSummary(database: Database, repo: string): Promise<Summary> {
  const summary: Record<string, unknown> = {};
  for await (const { fields, rows } of database.query('score/summary', repo)) {
    for (const [i, field] of fields.entries()) {
      const total = rows[0]?.[i];
      // Counts arrive as bigints, and an aggregate of no rows as null.
      summary[field] = field === 'findings' ? countFindings((total ?? []) as Histogram) : Number(total);
    }
  }
  return summary as unknown as Summary;
}

type Histogram = { key: Finding; value: bigint }[];

function countFindings(histogram: Histogram) {
  const counts = new Map(histogram.map(({ key, value }) => [key, Number(value)]));
  return Object.fromEntries(FINDING_ORDER.map((finding) => [finding, counts.get(finding) ?? 0]));
}

/** Turns a row's values into an object, without the `omitted` fields. */
function rowBuilder<T>(fields: string[], omitted: string[]): (values: unknown[]) => T {
  const kept = [...fields.entries()].filter(([, field]) => !omitted.includes(field));
  // V8 turns an object that gains fifty fields one by one into a hash table several times the size.
  // Copies of a parsed one stay compact.
  const blank = JSON.parse(JSON.stringify(Object.fromEntries(kept.map(([, field]) => [field, null]))));
  return (values) => {
    const row = { ...blank };
    for (const [i, field] of kept) row[field] = values[i];
    return row;
  };
}

/** A row of `terms`. */
export interface StoredTerm {
  file: string;
  /** 0 for the file; its tests count from 1. */
  unit: number;
  term: string;
  component: SignalName;
  points: number;
  reason: string;
}

/** A row of `triggers`. */
export interface StoredTrigger extends Pick<StoredTerm, 'file' | 'unit'> {
  message: string;
}

/** What the scores and findings of a repository are made of. */
export interface Breakdown {
  /** For each file and test, most points first. */
  terms: StoredTerm[];
  /** Only those of the finding that the file or test got, in order of precedence. */
  triggers: StoredTrigger[];
  mostPoints: Weights;
}

export async function readBreakdown(database: Database, repo: string): Promise<Breakdown> {
  const terms = await database.select<StoredTerm>(
    `select file, unit, term, component, points, reason from terms
     where repo = $repo order by file, unit, round(points, 9) desc, term`,
    repo,
  );
  const triggers = await database.select<StoredTrigger>(
    `select file, unit, message from triggers semi join verdicts using (repo, file, unit, finding)
     where repo = $repo order by file, unit, rank`,
    repo,
  );
  return { terms, triggers, mostPoints: await readMostPoints(database) };
}

/** The files that were read in part or not at all. */
export function readProblems(database: Database, repo: string): Promise<Problem[]> {
  return database.select<Problem>('select * exclude (repo) from problems where repo = $repo order by file', repo);
}

/** The most points that each component can add, which is its weight once all are scaled to total 100. */
async function readMostPoints(database: Database): Promise<Weights> {
  const { strength, ...components } = await storedWeights(database);
  const weights = Object.entries(components);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return Object.fromEntries(
    weights.map(([name, weight]) => [name, Math.round((1000 * weight) / total) / 10]),
  ) as Weights;
}

/** The weights behind the stored verdicts, or the defaults if the database has none. */
export async function storedWeights(database: Database): Promise<Weighting> {
  const rows = await database.select<{ component: string; weight: number }>('from weights');
  const stored = Object.fromEntries(rows.map(({ component, weight }) => [component, weight]));
  return { ...WEIGHTS, ...stored, strength: await storedCoefficients(database) };
}
