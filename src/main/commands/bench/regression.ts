/** Keeps a benchmark's figures in a file, and finds those that have since fallen. */

import { existsSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import type { BenchResult } from '../../../store/index.js';
import { jsonDocument } from '../../output/json.js';
import { readJsonInput } from '../../system/read-input.js';
import { save } from '../../system/write-output.js';

/** How far one change may lower one figure. Runs are deterministic, so this is not an allowance for noise. */
const DEFAULT_MARGIN = 0.02;

/** For each of these, more is better. */
const FIGURES: Record<string, (result: BenchResult) => number | null> = {
  matchedShare: ({ unitsMatched, unitsInReport }) => (unitsInReport > 0 ? unitsMatched / unitsInReport : null),
  fileOwn: ({ fileOwn }) => fileOwn,
  fileAll: ({ fileAll }) => fileAll,
  unit: ({ unit }) => unit,
  readRho: ({ readRho }) => readRho,
  strengthKillRate: ({ strength }) => strength.killRate.rho,
  strengthKillLift: ({ strength }) => strength.killLift.rho,
  proveKillLift: ({ prove }) => prove?.rho ?? null,
};

const RESULTS = z.object({
  margin: z.number().min(0).default(DEFAULT_MARGIN),
  cases: z.record(z.string(), z.partialRecord(z.enum(Object.keys(FIGURES)), z.number().nullable())),
});

type StoredResults = z.infer<typeof RESULTS>;

export interface Fall {
  name: string;
  figure: string;
  stored: number;
  /** Null when it can no longer be measured. */
  now: number | null;
}

/** The file must exist for --check, but not for --update. */
export function readResults(path: string, { mustExist }: { mustExist: boolean }): StoredResults {
  if (existsSync(path)) return readJsonInput(path, 'stored results', RESULTS);
  if (mustExist) throw new InputError(`there are no stored results at ${path}. useless bench --update writes them.`);
  return { margin: DEFAULT_MARGIN, cases: {} };
}

/** `keepOthers` keeps the stored figures of the cases that were not run. */
export function writeResults(path: string, stored: StoredResults, results: BenchResult[], { keepOthers = false } = {}) {
  const earlier = keepOthers ? Object.entries(stored.cases) : [];
  const cases = Object.fromEntries([...earlier, ...results.map((result) => [result.name, figuresOf(result)])]);
  return save(path, jsonDocument({ margin: stored.margin, cases }));
}

export function findFalls({ margin, cases }: StoredResults, results: BenchResult[]): Fall[] {
  return results.flatMap((result) => {
    const { name } = result;
    if (!Object.hasOwn(cases, name)) {
      throw new InputError(`${name} has no stored results to check against. useless bench --update writes them.`);
    }
    return Object.entries(figuresOf(result)).flatMap(([figure, now]) => {
      const stored = cases[name]?.[figure] ?? null;
      const fell = stored !== null && (now === null || rounded(stored - now) > margin);
      return fell ? [{ name, figure, stored, now }] : [];
    });
  });
}

function figuresOf(result: BenchResult): Record<string, number | null> {
  return Object.fromEntries(
    Object.entries(FIGURES).map(([figure, read]) => {
      const value = read(result);
      return [figure, value === null ? null : rounded(value)];
    }),
  );
}

function rounded(value: number): number {
  return Number(value.toFixed(4));
}
