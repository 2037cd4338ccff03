import { z } from 'zod';
import { parseIfJson } from '../../system/read-input.js';
import { CONFIDENCES, type ReadVerdict, VERDICTS } from './rubric.js';

export const readSchema = z.object({
  /** From 0 to 100; higher is more useless. */
  rating: z.number().min(0).max(100),
  verdict: z.enum(Object.keys(VERDICTS) as ReadVerdict[]),
  /** A real bug that would fail the file. */
  bug: z.string(),
  /** A harmless change that would fail it. */
  refactor: z.string(),
  symptom: z.string(),
  confidence: z.enum(CONFIDENCES),
  notes: z
    .string()
    .nullish()
    .transform((notes) => notes ?? ''),
});

/** One model's answer about one file. */
export type Read = z.infer<typeof readSchema>;

/** Only the end of a long reply is searched: a read is short, and the search is quadratic in the worst case. */
const MAX_REPLY = 2 ** 16;

/** Finds the read among any prose and code fences. The last one counts, since drafts and quotations come first. */
export function parseReply(reply: string): { read: Read } | { fault: string } {
  const objects = jsonObjectsIn(reply.slice(-MAX_REPLY));
  const read = objects.map((object) => readSchema.safeParse(object).data).findLast(Boolean);
  if (read) return { read };

  const attempt = objects.findLast((object) => 'rating' in object || 'verdict' in object) ?? objects.at(-1);
  if (!attempt) return { fault: reply.trim() === '' ? 'it is empty' : 'it holds no JSON object' };
  const issues = readSchema.safeParse(attempt).error?.issues ?? [];
  return { fault: issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ') };
}

function jsonObjectsIn(text: string): object[] {
  return [...text.matchAll(/\{\s*"/g)].flatMap(({ index }) => {
    const candidate = onOneLine(leadingObject(text.slice(index)));
    return (parseIfJson(candidate) as object | undefined) ?? [];
  });
}

/** Models sometimes put raw line breaks inside a string, which is invalid JSON. */
function onOneLine(json: string): string {
  return json.replace(/[\r\n\t]+/g, ' ');
}

/** The text up to the brace that closes its first one. Braces in strings do not count. */
function leadingObject(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === '{') depth++;
    if (token === '}' && --depth === 0) return text.slice(0, index + 1);
  }
  return '';
}
