import { z } from 'zod';
import type { CaseRecord } from '../../../store/bench/cases.js';
import { readJsonInput } from '../../system/read-input.js';

const READS = z.array(z.object({ file: z.string(), rating: z.number().nullish() }));

/** The ratings in what `useless read --out` wrote. A file whose reads all failed has none. */
export function loadRatings(path: string): CaseRecord['reads'] {
  const ratings = new Map(readJsonInput(path, 'stored reads', READS).map(({ file, rating }) => [file, rating]));
  return [...ratings].flatMap(([file, rating]) => (typeof rating === 'number' ? [{ file, rating }] : []));
}
