import { uselessWith } from '../../../support/cli.js';

export const SOUND = "test('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
export const HOLLOW = "test('subtracts', () => {\n  subtract(3, 2);\n});\n";
export const MOCK_ONLY =
  "test('calls back', () => {\n  const done = jest.fn();\n  run(done);\n  expect(done).toHaveBeenCalled();\n});\n";
export const NOT_TEXT = new Uint8Array([0xff, 0xfe, 0x74, 0]);

/** Runs the built `useless audit`, whatever the caller's own environment says about the root. */
export function audit(cwd, args = '', env = {}) {
  return uselessWith(
    { ...process.env, CANT_FAIL_SCAN_ROOT: '', ...env },
    cwd,
    'audit',
    ...args.split(' ').filter(Boolean),
  );
}

export async function auditJson(cwd, args = '', env = {}) {
  const { status, stdout, stderr } = await audit(cwd, `--format json ${args}`, env);
  return { status, stderr, ...JSON.parse(stdout) };
}

export function finding(fields = {}) {
  const place = { file: 'a.test.js', line: 1, endLine: 3, evidenceLine: 1 };
  return {
    rule: 'zero-assertion',
    test: 'subtracts',
    gates: true,
    message: '0 assertions',
    repair: 'Assert.',
    ...place,
    ...fields,
  };
}

export function report(fields = {}) {
  const counts = { files: 1, tests: 4, judged: 2, skipped: 1, exempted: 1, unread: 0, declined: 0 };
  return {
    place: { root: '/repo/app', top: '/repo', prefix: 'app/' },
    coverage: { ...counts, languages: { javascript: counts } },
    testFiles: 1,
    findings: [],
    unread: [],
    leftOut: [],
    removed: [],
    warnings: [],
    ...fields,
  };
}
