import { makeRepo } from '../../../support/repo.js';

export function row(file, more = {}) {
  return { file, score: 10, finding: 'clean', reasons: [], ...more };
}

export const ROWS = [row('a.test.js', { score: 50 }), row('b.test.js', { score: 30 }), row('c.test.js')];

/** Three test files, and a scan of them. */
export function makeProject(files = {}) {
  const tests = ROWS.map(({ file }) => [
    file,
    `import { add } from './add.js';\ntest('${file}', () => expect(add(1, 2)).toBe(3));\n`,
  ]);
  return makeRepo({
    'add.js': 'export const add = (a, b) => a + b;\n',
    'scan.json': JSON.stringify(ROWS),
    ...Object.fromEntries(tests),
    ...files,
  });
}
