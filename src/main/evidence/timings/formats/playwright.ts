import { z } from 'zod';
import { checkInput } from '../../../system/read-input.js';
import { type Format, type ReportedCase, WHAT } from '../report.js';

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
const schema = z.object({ config: z.object({ rootDir: z.string().optional() }), suites: z.array(suite) });

/** Playwright's JSON reporter. A spec has one test per project and one result per attempt, and all of them cost time. */
export const readPlaywright: Format<object> = (json, path) => {
  if (!('config' in json && 'suites' in json)) return null;
  const { config, suites } = checkInput(json, path, WHAT, schema);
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
