import { z } from 'zod';
import { checkInput } from '../../../system/read-input.js';
import { type Format, WHAT } from '../report.js';

const schema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string().optional(),
      startTime: z.number().nullish(),
      endTime: z.number().nullish(),
      assertionResults: z
        .array(
          z.object({
            fullName: z.string().optional(),
            title: z.string().default(''),
            ancestorTitles: z.array(z.string()).default([]),
            status: z.string().optional(),
            duration: z.number().nullish(),
          }),
        )
        .default([]),
    }),
  ),
});

const NOT_RUN = ['pending', 'skipped', 'todo', 'disabled'];

/** Jest's `--json`, which Vitest's JSON reporter follows. */
export const readJest: Format<object> = (json, path) => {
  if (!('testResults' in json)) return null;
  return checkInput(json, path, WHAT, schema).testResults.map(
    ({ name, status, startTime, endTime, assertionResults }) => ({
      file: name,
      // A file that was skipped or crashed has no span.
      durationMs: startTime != null && endTime != null && endTime > startTime ? endTime - startTime : undefined,
      failed: status === 'failed',
      cases: assertionResults.map((test) => ({
        fullNames: [test.fullName ?? [...test.ancestorTitles, test.title].join(' ')],
        name: test.title,
        timing: NOT_RUN.includes(test.status ?? '')
          ? null
          : { durationMs: test.duration ?? 0, failed: test.status === 'failed' },
      })),
    }),
  );
};
