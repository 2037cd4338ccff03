import { z } from 'zod';
import { checkInput } from '../../../system/read-input.js';
import { type Format, type ReportedGroup, WHAT } from '../report.js';

const entry = z.object({
  title: z.string().optional(),
  fullTitle: z.string(),
  file: z.string().nullish(),
  duration: z.number().nullish(),
  err: z.record(z.string(), z.unknown()).default({}),
});
const schema = z.object({ tests: z.array(entry), failures: z.array(entry).default([]) });

/** Mocha's JSON reporter. `passes`, `pending` and `failures` repeat `tests`, except that a failed hook is no test. */
export const readMocha: Format<object> = (json, path) => {
  if (!('stats' in json && 'tests' in json)) return null;
  const { tests, failures } = checkInput(json, path, WHAT, schema);
  const failedFiles = failures.flatMap(({ file }): ReportedGroup[] =>
    file ? [{ file, failed: true, cases: [] }] : [],
  );
  const cases = tests.map(({ title, fullTitle, file, duration, err }): ReportedGroup => {
    const failed = Object.keys(err).length > 0;
    const timing = duration == null && !failed ? null : { durationMs: duration ?? 0, failed };
    return { file: file ?? null, cases: [{ fullNames: [fullTitle], name: title, timing }] };
  });
  return [...cases, ...failedFiles];
};
