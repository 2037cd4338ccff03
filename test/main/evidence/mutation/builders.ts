import { joinMutation } from '../../../../src/main/evidence/mutation/join.js';

/** A scanned file. Each test is its full name, or its fields; they are three lines long and ten lines apart. */
export function row(file, tests, source = null) {
  const units = tests.map((test, index) => {
    const given = typeof test === 'string' ? { fullName: test } : test;
    const line = index * 10 + 1;
    const name = given.fullName.split(/[ .]/).at(-1);
    return { file, name, line, endLine: line + 2, lines: 3, skipped: 0, staticCases: 1, durationMs: null, ...given };
  });
  return { file, source, units };
}

/** Each mutant is `[coveredBy, killedBy]` or its fields. Tests are numbered from 0 in the order given. */
export function report(testFiles, files, rest = {}) {
  let [testId, mutantId] = [0, 0];
  const testOf = (test) => ({ id: String(testId++), ...(typeof test === 'string' ? { name: test } : test) });
  const mutantOf = (mutant) => ({ id: String(mutantId++), ...(Array.isArray(mutant) ? outcome(...mutant) : mutant) });
  const each = (record, make) => Object.fromEntries(Object.entries(record).map(([key, list]) => [key, make(list)]));
  return {
    config: { testRunner: 'vitest', disableBail: true },
    testFiles: each(testFiles, (tests) => ({ tests: tests.map(testOf) })),
    files: each(files, (mutants) => ({ mutants: mutants.map(mutantOf) })),
    ...rest,
  };
}

export function outcome(coveredBy, killedBy = []) {
  const status = killedBy.length > 0 ? 'Killed' : 'Survived';
  return { status, coveredBy: coveredBy.map(String), killedBy: killedBy.map(String) };
}

/** Test n kills 2ⁿ mutants of its own, so the `killed` of a site tells which tests it got. */
export function signatures(tests) {
  return Array.from({ length: tests }, (_, test) => Array(2 ** test).fill([[test], [test]])).flat();
}

export function join(rows, reports, root = '/home/me/shop') {
  const joined = joinMutation(rows, reports, root);
  const units = joined.rows.flatMap((file) => file.units.map(({ mutation }) => mutation));
  return {
    summary: joined.summary,
    files: joined.rows.map(({ mutation }) => mutation),
    units,
    killed: units.map((unit) => unit?.killed ?? null),
  };
}
