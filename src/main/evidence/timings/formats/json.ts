import { z } from 'zod';
import { checkInput } from '../../../system/read-input.js';
import { type Format, type ReportedCase, type ReportedGroup, WHAT } from '../report.js';

const jestReport = z.object({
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
  return checkInput(json, path, WHAT, jestReport).testResults.map(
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

const mochaTest = z.object({
  title: z.string().optional(),
  fullTitle: z.string(),
  file: z.string().nullish(),
  duration: z.number().nullish(),
  err: z.record(z.string(), z.unknown()).default({}),
});
const mochaReport = z.object({ tests: z.array(mochaTest), failures: z.array(mochaTest).default([]) });

/** Mocha's JSON reporter. `passes`, `pending` and `failures` repeat `tests`, except that a failed hook is no test. */
export const readMocha: Format<object> = (json, path) => {
  if (!('stats' in json && 'tests' in json)) return null;
  const { tests, failures } = checkInput(json, path, WHAT, mochaReport);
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

const spec = z.object({
  title: z.string(),
  tests: z.array(z.object({ status: z.string().optional(), results: z.array(z.object({ duration: z.number() })) })),
});
const suite = z.object({
  title: z.string(),
  file: z.string(),
  specs: z.array(spec).default([]),
  get suites() {
    return z.array(suite).optional();
  },
});
const playwrightReport = z.object({ config: z.object({ rootDir: z.string().optional() }), suites: z.array(suite) });

/** Playwright's JSON reporter. A spec has one test per project and one result per attempt, and all of them cost time. */
export const readPlaywright: Format<object> = (json, path) => {
  if (!('config' in json && 'suites' in json)) return null;
  const { config, suites } = checkInput(json, path, WHAT, playwrightReport);
  // An outermost suite is a test file. The `file` of anything inside it may be a helper that registers tests.
  return suites.map((fileSuite) => ({
    file: config.rootDir ? `${config.rootDir}/${fileSuite.file}` : fileSuite.file,
    cases: casesOf(fileSuite, []),
  }));
};

function casesOf({ specs, suites = [] }: z.infer<typeof suite>, titles: string[]): ReportedCase[] {
  const own = specs.map(({ title, tests }) => {
    const ran = tests.filter(({ status }) => status !== 'skipped');
    // An interrupted attempt has a duration of -1.
    const durationMs = ran
      .flatMap(({ results }) => results)
      .reduce((sum, { duration }) => sum + Math.max(duration, 0), 0);
    const timing = ran.length === 0 ? null : { durationMs, failed: ran.some(({ status }) => status === 'unexpected') };
    return { fullNames: [[...titles, title].join(' ')], name: title, timing };
  });
  return [...own, ...suites.flatMap((inner) => casesOf(inner, [...titles, inner.title]))];
}
