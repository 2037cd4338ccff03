import { groupBy } from '../../../shared/collections.js';
import type { Read } from './reply.js';
import type { ReadVerdict } from './rubric.js';

export interface Consensus {
  /** The median; null without a read, like `verdict`. */
  rating: number | null;
  verdict: ReadVerdict | null;
  disagree: boolean;
}

/** Ratings this far apart are different opinions. */
const DISAGREEMENT = 30;

export function consensusOf(reads: Read[]): Consensus {
  if (reads.length === 0) return { rating: null, verdict: null, disagree: false };
  const ratings = reads.map(({ rating }) => rating);
  const camps = [...groupBy(reads, ({ verdict }) => verdict)].sort(([, a], [, b]) => b.length - a.length);
  const [verdict, largest] = camps[0] as [ReadVerdict, Read[]];
  const isTie = camps[1]?.[1].length === largest.length;
  return {
    rating: median(ratings),
    verdict: isTie ? 'investigate' : verdict,
    disagree: camps.length > 1 || Math.max(...ratings) - Math.min(...ratings) >= DISAGREEMENT,
  };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}
