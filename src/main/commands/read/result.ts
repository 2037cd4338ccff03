/** The reads of one file: their consensus, and how they merge with stored reads. */
import { z } from 'zod';
import { groupBy } from '../../../shared/collections.js';
import { type Read, readSchema } from './reply.js';
import type { ReadRow } from './row.js';
import type { ReadVerdict } from './rubric.js';

/** Reads made with the same prompt, runner and model. */
interface Batch {
  /** A hash of the prompt, the runner and the model. Absent if that is not known, and such reads are never reused. */
  key?: string;
  model?: string | null;
  reads: Read[];
}

export interface FileRead extends Batch, Consensus {
  file: string;
  score: number;
  finding: string;
  reasons: string[];
  /** Why reads of the last run are missing. */
  errors: string[];
  /** Reads of another prompt or model. They are kept, but unused until that prompt and model are requested again. */
  earlier?: Batch[];
}

const batch = z.looseObject({
  key: z.string().optional(),
  model: z.string().nullish(),
  reads: z.array(readSchema.loose()),
});

export const fileReadSchema: z.ZodType<FileRead> = z.looseObject({
  file: z.string(),
  score: z.number(),
  finding: z.string(),
  reasons: z.array(z.string()),
  reads: batch.shape.reads,
  rating: z.number().nullable(),
  verdict: readSchema.shape.verdict.nullable(),
  disagree: z.boolean(),
  errors: z.array(z.string()),
  model: batch.shape.model,
  key: batch.shape.key,
  earlier: z.array(batch).optional(),
});

/** A file's result before any new read: stored reads with the same key are reused, and the others move to `earlier`. */
export function resumed(row: ReadRow, { key, model }: Omit<Batch, 'reads'>, stored?: FileRead): FileRead {
  const { file, score, finding, reasons } = row;
  const batches = stored
    ? [...(stored.earlier ?? []), { key: stored.key, model: stored.model, reads: stored.reads }]
    : [];
  const same = batches.find((other) => key !== undefined && other.key === key);
  const earlier = batches.filter((other) => other !== same && other.reads.length > 0);
  const reads = [...(same?.reads ?? [])];
  const result = { file, score, finding, reasons, reads, ...consensusOf(reads), errors: [], model, key };
  return earlier.length > 0 ? { ...result, earlier } : result;
}

/** The highest rating first, and files without a read last. */
export function byRating(a: FileRead, b: FileRead): number {
  return (b.rating ?? -1) - (a.rating ?? -1) || b.score - a.score || (a.file < b.file ? -1 : 1);
}

export interface Consensus {
  /** The median; null without a read, like `verdict`. */
  rating: number | null;
  verdict: ReadVerdict | null;
  disagree: boolean;
}

/** Ratings this far apart count as a disagreement. */
const DISAGREEMENT = 30;

export function consensusOf(reads: Read[]): Consensus {
  if (reads.length === 0) return { rating: null, verdict: null, disagree: false };
  const ratings = reads.map(({ rating }) => rating);
  const byVerdict = [...groupBy(reads, ({ verdict }) => verdict)].sort(([, a], [, b]) => b.length - a.length);
  const [verdict, largest] = byVerdict[0] as [ReadVerdict, Read[]];
  const isTie = byVerdict[1]?.[1].length === largest.length;
  return {
    rating: median(ratings),
    verdict: isTie ? 'investigate' : verdict,
    disagree: byVerdict.length > 1 || Math.max(...ratings) - Math.min(...ratings) >= DISAGREEMENT,
  };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}
