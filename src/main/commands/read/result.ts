import { z } from 'zod';
import { type Consensus, consensusOf } from './consensus.js';
import { type Read, readSchema } from './reply.js';
import type { ReadRow } from './row.js';

/** Reads that answer one question. */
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
  /** Reads of another prompt or model. They count for nothing until those are asked for again. */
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

/** A file's result before any new read: what `stored` has for this question, and the rest of that put aside. */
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
