import { describe, expect, it } from 'vitest';
import { auditRepo } from '../../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../../support/repo.js';

const audit = (files, options = {}) => auditRepo({ root: makeRepo(files).root, ...options });

describe('coverage', () => {
  it('counts each test once, by language', async () => {
    const { coverage } = await audit({
      'a.test.js': `
        it('adds', () => expect(add(1, 2)).toBe(3));
        it.skip('divides', () => {});
        it('starts', () => start()); // cant-fail-ok: a smoke run
        it('hashes alike', () => expect(hash(1)).toBe(hash(1)));`,
      'test_a.py': '# cant-fail-ok: a smoke run\n@slow\ndef test_start():\n    start()\n',
    });
    const none = { judged: 0, skipped: 0, exempted: 0, unread: 0, declined: 0 };
    expect(coverage).toEqual({
      ...{ files: 2, tests: 5, judged: 2, skipped: 1, exempted: 2, unread: 0, declined: 1 },
      languages: {
        javascript: { files: 1, tests: 4, judged: 2, skipped: 1, exempted: 1, unread: 0, declined: 1 },
        python: { ...none, files: 1, tests: 1, exempted: 1 },
      },
    });
  });

  it('is all zeros where there is no test', async () => {
    const { coverage } = await audit({ 'a.js': 'export const a = 1;' });
    expect(coverage).toMatchObject({ files: 0, tests: 0, languages: {} });
  });

  it('neither accuses nor passes a test with a syntax error, and judges its neighbour', async () => {
    const { coverage, findings, unread } = await audit({
      'a.test.js': "it('broken', () => {\n  const = 1;\n});\nit('idle', () => {\n  run();\n});\n",
    });
    expect(coverage).toMatchObject({ tests: 2, unread: 1, judged: 1 });
    expect(findings.map(({ test }) => test)).toEqual(['idle']);
    expect(unread.map(({ file }) => file)).toEqual(['a.test.js']);
  });

  it('accuses no test whose helper is broken', async () => {
    const { coverage, findings } = await audit({
      'test/a.test.js': "import { run } from './run.js';\nit('runs', () => run());\n",
      'test/run.js': 'export function run() { const = 1; }\n',
    });
    expect(findings).toEqual([]);
    expect(coverage.unread).toBe(1);
  });

  it('does not count a broken input of the tests as unread', async () => {
    const { unread } = await audit({
      'test/a.test.js': "it('a', () => expect(a()).toBe(1));",
      'test/bad.js': 'const = ;',
    });
    expect(unread).toEqual([]);
  });

  it('reads Python without --ast too', async () => {
    const { findings } = await audit({ 'test_a.py': 'def test_a():\n    run()\n' }, { ast: false });
    expect(findings.map(({ rule }) => rule)).toEqual(['zero-assertion']);
  });
});

describe('a finding', () => {
  it('states what fired, and fits its repair to the test', async () => {
    const { findings } = await audit({
      'a.test.js': `const idle = () => 1;
        it('is to do', () => {});
        it('does not throw on null', () => run(null));
        it('adds', () => { idle(); screen.queryByText('3'); });
        it('divides', () => { expect(a).toBe(1); expect(f(2)).toBe(f(2)); });
        it('tells', () => { expect(spy).toHaveBeenCalled(); });
        it('halves', () => { expect(a); expect(b).toBe(1); });`,
    });
    expect(findings.map(({ message, repair }) => [message, repair.split(' ').slice(0, 3).join(' ')])).toEqual([
      ['0 assertions: its body calls nothing', 'Write the test,'],
      [
        '0 assertions in 1 line; it is meant to show that nothing throws: "does not throw on null" in its title',
        'If not throwing',
      ],
      [
        expect.stringMatching(/^0 assertions in 1 line, nor in the 1 test-side .*queryByText.* dropped$/),
        'Assert on the',
      ],
      ['1 of 2 assertions compares a value with itself: `f(2)` on line 5', 'State the expected'],
      ['1 of 1 assertion is on the calls of a mock, from `toHaveBeenCalled` on line 6', 'Also assert on'],
      ['line 7: `expect(a)` has no matcher; 1 of 2 checks can still fail', 'Finish the assertion:'],
    ]);
  });

  it('gates for mocks only when strict', async () => {
    const files = { 'a.test.js': "it('tells', () => expect(spy).toHaveBeenCalled());" };
    expect((await audit(files)).findings[0].gates).toBe(false);
    expect((await audit(files, { strict: true })).findings[0].gates).toBe(true);
  });

  it("is not made where a project's own assertion name is called", async () => {
    const files = { 'a.test.js': "it('a', () => looksLikeA());\nit('b', () => looks());" };
    const { findings } = await audit(files, { assertionNames: ['looksLike*'] });
    expect(findings.map(({ test }) => test)).toEqual(['b']);
  });
});
