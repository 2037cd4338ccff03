/** Changes to whole tests, files and helpers. Each review holds several, in files that share no code. */
import { beforeAll, describe, expect, test } from 'vitest';
import type { Change } from '../../../../src/shared/review.js';
import { changed, kindsOf, reviewJson } from './support.js';

type Files = Record<string, string | null>;
/** `NAME` in a path or a text stands for a word that only this case has. */
type Case = [name: string, before: Files, after: Files, kinds: string, message?: RegExp];

const js = (tests: string) => `import { NAME } from '../src/NAME.js';\n${tests}\n`;
const JS = 'test/NAME.test.js';
const JS_HELPER = 'test/NAME-helper.js';
const IMPORT = "import { sumIs } from './NAME-helper.js';\n";
const ADDS = "it('adds NAME', () => { expect(NAME(2, 3)).toBe(5); expect(NAME(1, 1)).toBe(2); });";
const RUNS = "it('runs NAME', () => { NAME(8); });";
const HELPED = js(`${IMPORT}it('adds NAME', () => { sumIs(NAME(2, 3), 5); sumIs(NAME(1, 1), 2); });`);
const jsHelper = (body: string) => `export function sumIs(sum, wanted) { ${body} }\n`;
const JS_HELPED = { [JS]: HELPED, [JS_HELPER]: jsHelper('expect(sum).toBe(wanted);') };

const py = (tests: string) => `import pytest\nfrom NAME import NAME\n\n${tests}\n`;
const PY = 'tests/test_NAME.py';
const PY_HELPER = 'tests/NAME_helper.py';
const PY_ADDS = 'def test_adds_NAME():\n    assert NAME(2, 3) == 5\n    assert NAME(1, 1) == 2\n';
const PY_RUNS = 'def test_runs_NAME():\n    NAME(8)\n';
const pyHelper = (body: string) => `def sum_is(total, wanted):\n    ${body}\n`;
const PY_HELPED = {
  [PY]: py(
    'from NAME_helper import sum_is\n\ndef test_adds_NAME():\n    sum_is(NAME(2, 3), 5)\n    sum_is(NAME(1, 1), 2)',
  ),
  [PY_HELPER]: pyHelper('assert total == wanted'),
};

const CS = 'tests/NAMETests.cs';
const cs = (members: string) => `using Xunit;\npublic class NAMETests {\n${members}\n}\n`;
const CS_ADDS = '[Fact]\npublic void AddsNAME() { Assert.Equal(5, Shop.NAME(2, 3)); }';
const csHelped = (body: string) =>
  cs(
    `[Fact]\npublic void AddsNAME() { NAMEIs(5, Shop.NAME(2, 3)); }\nstatic void NAMEIs(int wanted, int sum) { ${body} }`,
  );

const SWIFT = 'Tests/ShopTests/NAMETests.swift';
const swift = (members: string) => `import XCTest\nimport Shop\nfinal class NAMETests: XCTestCase {\n${members}\n}\n`;
const SWIFT_ADDS = 'func testAddsNAME() { XCTAssertEqual(NAME(2, 3), 5) }';
const swiftHelped = (body: string) =>
  swift(`func testAddsNAME() { NAMEIs(NAME(2, 3), 5) }\nfunc NAMEIs(_ sum: Int, _ wanted: Int) { ${body} }`);

const CASES: Case[] = [
  ['JS: a file renamed', { [JS]: js(ADDS + RUNS) }, { [JS]: null, 'test/NAME.spec.ts': js(ADDS + RUNS) }, ''],
  [
    'JS: a test moved',
    { [JS]: js(ADDS + RUNS) },
    { [JS]: js(ADDS), 'test/NAME2.test.js': js(`describe('more', () => { ${RUNS} });`) },
    '',
  ],
  [
    'JS: new titles',
    { [JS]: js(ADDS + RUNS) },
    { [JS]: js((ADDS + RUNS).replace('adds', 'sums').replace('runs', 'starts')) },
    '',
  ],
  [
    'JS: a stated purpose lost with the title',
    { [JS]: js(RUNS.replace('runs', 'does not throw on')) },
    { [JS]: js(RUNS) },
    '',
  ],
  ['JS: assertions moved into a helper', { [JS]: js(ADDS) }, JS_HELPED, ''],
  ['JS: moved into a helper and retitled', { [JS]: js(ADDS.replace('adds', 'sums up')) }, JS_HELPED, ''],
  ['JS: a helper inlined and deleted', JS_HELPED, { [JS]: js(ADDS), [JS_HELPER]: null }, ''],
  ['JS: a test split', { [JS]: js(ADDS) }, { [JS]: js(ADDS.replace('5);', "5); }); it('doubles', () => {")) }, ''],
  [
    'JS: a test split, with a new expected value',
    { [JS]: js(ADDS) },
    { [JS]: js(ADDS.replace('5);', "5); }); it('doubles', () => {").replace('toBe(2)', 'toBe(20)')) },
    '',
  ],
  [
    'JS: an assertion removed beside a new test of other values',
    { [JS]: js(ADDS) },
    { [JS]: js(ADDS.replace('5);', "5); }); it('doubles', () => {").replace('(1, 1)).toBe(2)', '(7, 7)).toBe(14)')) },
    'weakened',
  ],
  [
    'JS: a listener that a teardown in the test named is replaced',
    {
      [JS]: js(`test('warns NAME', (t) => {
        function onWarning(warning) { t.assert.equal(warning.code, 'NAME'); }
        process.on('warning', onWarning);
        t.after(() => { process.off('warning', onWarning); });
        NAME();
      });`),
    },
    { [JS]: js("test('warns NAME', (t) => { t.assert.equal(NAME().lastWarning, 1); });") },
    '',
  ],
  [
    'JS: moved, retitled and loosened',
    { [JS]: js(ADDS) },
    { [JS]: null, 'test/NAME.spec.js': js(ADDS.replace('adds', 'sums').replace('toBe(2)', 'toBeTruthy()')) },
    'weakened',
  ],
  ['JS: a helper emptied', JS_HELPED, { [JS_HELPER]: jsHelper('') }, 'cannot-fail!'],
  [
    'JS: a helper loosened',
    JS_HELPED,
    { [JS_HELPER]: jsHelper('expect(sum).toBeDefined();') },
    'weakened!',
    /behind `sumIs\(/,
  ],
  [
    'JS: a call of a helper removed',
    JS_HELPED,
    { [JS]: HELPED.replace('sumIs(NAME(1, 1), 2);', '') },
    'weakened',
    /removed: `sumIs\(\w+\(1, 1\), 2\)`/,
  ],
  [
    'JS: a deleted helper replaced by less',
    JS_HELPED,
    { [JS]: js(ADDS.replace(/toBe\(\d\)/g, 'toBeDefined()')), [JS_HELPER]: null },
    'weakened! weakened!',
  ],
  ['JS: a new test that cannot fail', { [JS]: js(ADDS) }, { [JS]: js(ADDS + RUNS) }, 'cannot-fail!', /^zero-assertion/],
  ['JS: a copy of a test that cannot fail', { [JS]: js(RUNS) }, { [JS]: js(RUNS + RUNS) }, 'cannot-fail!'],
  ['JS: a test focused', { [JS]: js(ADDS) }, { [JS]: js(ADDS.replace('it(', 'it.only(')) }, 'focused!'],
  [
    'JS: a suite focused',
    { [JS]: js(`describe('a', () => { ${ADDS + RUNS} });`) },
    { [JS]: js(`describe.only('a', () => { ${ADDS + RUNS} });`) },
    'focused!',
    /suite/,
  ],
  [
    'JS: a test added to a focused suite',
    { [JS]: js(`describe.only('a', () => { ${RUNS} });`) },
    { [JS]: js(`describe.only('a', () => { ${ADDS + RUNS} });`) },
    '',
  ],
  ['JS: a test skipped', { [JS]: js(ADDS) }, { [JS]: js(ADDS.replace('it(', 'it.skip(')) }, 'skipped'],
  ['JS: a test removed', { [JS]: js(ADDS + RUNS) }, { [JS]: js(RUNS) }, 'removed', /^it was removed$/],
  [
    'JS: a test removed with its code',
    { [JS]: js(ADDS) },
    { [JS]: null, 'src/NAME.js': null },
    'removed',
    /with the code that it tested/,
  ],
  [
    'JS: a row removed',
    { [JS]: js("it.each([1, 2, 3])('NAME %i', (n) => { expect(NAME(n)).toBe(n); });") },
    { [JS]: js("it.each([1, 2])('NAME %i', (n) => { expect(NAME(n)).toBe(n); });") },
    'removed',
    /1 of its 3 cases/,
  ],
  [
    'JS: an old finding exempted',
    { [JS]: js(RUNS) },
    { [JS]: js(`// cant-fail-ok: smoke test\n${RUNS}`) },
    'exempted',
    /smoke test/,
  ],

  [
    'Python: a file renamed',
    { [PY]: py(PY_ADDS + PY_RUNS) },
    { [PY]: null, 'tests/NAME_test.py': py(PY_ADDS + PY_RUNS) },
    '',
  ],
  [
    'Python: a test moved',
    { [PY]: py(PY_ADDS + PY_RUNS) },
    { [PY]: py(PY_ADDS), 'tests/test_NAME2.py': py('class TestMore:\n    def test_runs_NAME(self):\n        NAME(8)') },
    '',
  ],
  [
    'Python: new names',
    { [PY]: py(PY_ADDS + PY_RUNS) },
    { [PY]: py((PY_ADDS + PY_RUNS).replace('adds', 'sums').replace('runs', 'starts')) },
    '',
  ],
  ['Python: assertions moved into a helper', { [PY]: py(PY_ADDS) }, PY_HELPED, ''],
  ['Python: a helper emptied', PY_HELPED, { [PY_HELPER]: pyHelper('print(total)') }, 'cannot-fail!'],
  ['Python: a helper loosened', PY_HELPED, { [PY_HELPER]: pyHelper('assert total is not None') }, 'weakened!'],
  ['Python: a test skipped', { [PY]: py(PY_ADDS) }, { [PY]: py(`@pytest.mark.skip\n${PY_ADDS}`) }, 'skipped'],
  [
    'Python: a test no longer collected',
    { [PY]: py(PY_ADDS + PY_RUNS) },
    { [PY]: py(PY_ADDS.replace('test_', 'old_') + PY_RUNS) },
    'removed',
  ],
  [
    'Python: a test removed with its code',
    { [PY]: py(PY_ADDS) },
    { [PY]: null, 'NAME.py': '' },
    'removed',
    /with the code that it tested/,
  ],

  [
    'C#: a file and a test renamed',
    { [CS]: cs(CS_ADDS) },
    { [CS]: null, 'tests/NAMESumTests.cs': cs(CS_ADDS.replace('Adds', 'Sums')) },
    '',
  ],
  ['C#: an assertion moved into a helper', { [CS]: cs(CS_ADDS) }, { [CS]: csHelped('Assert.Equal(wanted, sum);') }, ''],
  [
    'C#: a helper loosened',
    { [CS]: csHelped('Assert.Equal(wanted, sum);') },
    { [CS]: csHelped('Assert.True(sum > 0);') },
    'weakened!',
  ],
  [
    'C#: a test skipped',
    { [CS]: cs(CS_ADDS) },
    { [CS]: cs(CS_ADDS.replace('Fact', 'Fact(Skip = "later")')) },
    'skipped',
  ],
  ['C#: a test removed', { [CS]: cs(CS_ADDS) }, { [CS]: null }, 'removed'],

  [
    'Swift: a file and a test renamed',
    { [SWIFT]: swift(SWIFT_ADDS) },
    { [SWIFT]: null, 'Tests/ShopTests/NAMESumTests.swift': swift(SWIFT_ADDS.replace('Adds', 'Sums')) },
    '',
  ],
  [
    'Swift: an assertion moved into a helper',
    { [SWIFT]: swift(SWIFT_ADDS) },
    { [SWIFT]: swiftHelped('XCTAssertEqual(sum, wanted)') },
    '',
  ],
  [
    'Swift: a helper loosened',
    { [SWIFT]: swiftHelped('XCTAssertEqual(sum, wanted)') },
    { [SWIFT]: swiftHelped('XCTAssertNotNil(sum)') },
    'weakened!',
  ],
  ['Swift: a test removed', { [SWIFT]: swift(SWIFT_ADDS) }, { [SWIFT]: swift('') }, 'removed'],
  ['Swift: an example focused', { [SWIFT]: quick('it') }, { [SWIFT]: quick('fit') }, 'focused!'],
];

function quick(keyword: string): string {
  return `import Quick\nimport Nimble\nclass NAMESpec: QuickSpec {\n override class func spec() {\n ${keyword}("adds NAME") { expect(NAME(2, 3)).to(equal(5)) }\n }\n}\n`;
}

const SOURCES = {
  'src/NAME.js': 'export function NAME(a, b) { return a + b; }\n',
  'NAME.py': 'def NAME(a, b=0):\n    return a + b\n',
};

const wordOf = (each: Case) => `sum${CASES.indexOf(each)}x`;

function filesOf(side: 1 | 2) {
  const entries = CASES.flatMap((each) => {
    const source = Object.entries(SOURCES).filter(
      ([path]) => side === 1 && each[0].startsWith(path.endsWith('js') ? 'JS' : 'Python'),
    );
    return [...source, ...Object.entries(each[side])].map((entry) =>
      entry.map((text) => text?.replaceAll('NAME', wordOf(each)) ?? null),
    );
  });
  return Object.fromEntries(entries);
}

// Enough text that the files outside the change are not read.
const LARGE_SUITE = { 'test/large.test.js': `it('is large', () => {});\n${'// filler\n'.repeat(12_000)}` };

describe('a review of many changes', () => {
  let changes: Change[];
  beforeAll(async () => {
    ({ changes } = await reviewJson(changed({ ...LARGE_SUITE, ...filesOf(1) }, filesOf(2)).root));
  });

  test.each(CASES.map((each) => [each[0], each] as const))('%s', (_, each) => {
    const own = changes.filter(({ file }) => file.includes(wordOf(each)));
    expect(kindsOf(own).join(' '), own[0]?.message).toBe(each[3]);
    expect(own[0]?.message ?? '').toMatch(each[4] ?? '');
  });
});

test('the summary counts the files that the change reaches, and --totals the whole suite', async () => {
  const named = (text: string) => text.replaceAll('NAME', 'sum');
  const base = 'class Sums:\n    def test_adds(self):\n        assert sum(2, 3) == 5\n';
  const heir = (name: string) => `from sums import Sums\n\nclass Test${name}(Sums):\n    pass\n`;
  const before = {
    ...LARGE_SUITE,
    'sum.py': named(SOURCES['NAME.py']),
    'tests/sums.py': `from sum import sum\n${base}`,
    'tests/test_one.py': heir('One'),
    'tests/test_other.py': heir('Other'),
    'tests/test_sum.py': named(py(PY_ADDS + PY_RUNS)),
  };
  const { root } = changed(before, {
    'tests/test_one.py': null,
    'tests/test_sum.py': named(py(`@pytest.mark.skip\n${PY_ADDS}`)),
  });

  const reached = await reviewJson(root);
  // The inherited test still runs in the class that is left.
  expect(kindsOf(reached.changes)).toEqual(['removed', 'skipped', 'removed']);
  expect(reached.changes[0]).toMatchObject({ file: 'tests/sums.py', message: '1 of its 2 cases was removed' });
  expect(reached.summary).toMatchObject({
    scope: 'change',
    before: { tests: 3, cannotFail: 1, skipped: 0 },
    after: { tests: 2, cannotFail: 0, skipped: 1 },
  });
  const whole = await reviewJson(root, '--totals', '--strict');
  expect(kindsOf(whole.changes)).toEqual(['removed!', 'skipped!', 'removed!']);
  expect(whole.summary).toMatchObject({
    scope: 'suite',
    before: { tests: 4, cannotFail: 2, skipped: 0 },
    after: { tests: 3, cannotFail: 1, skipped: 1 },
  });
});

test('entries added to the config, a baseline or the runner’s settings are shown, and not one that followed its test', async () => {
  const named = (text: string, name: string) => text.replaceAll('NAME', name);
  const entry = (file: string, test: string) => ({ file, test, rule: 'zero-assertion', count: 1 });
  const baseline = (...findings: unknown[]) => JSON.stringify({ version: 1, findings }, null, 2);
  const before = {
    'test/legacy/a.test.js': named(js(ADDS), 'a'),
    'test/b.test.js': named(js(RUNS), 'b'),
    'test/c.test.js': named(js(RUNS), 'c'),
    'tests/test_d.py': named(py(PY_ADDS), 'd'),
    'accepted.json': baseline(entry('test/b.test.js', 'runs b')),
    'pytest.ini': '[pytest]\n',
  };
  const { root } = changed(before, {
    'useless.config.json': '{\n  "exclude": ["test/legacy/"],\n  "assertionNames": ["see"]\n}\n',
    'test/b.test.js': named(js(RUNS.replace('runs', 'starts')), 'b'),
    'accepted.json': baseline(entry('test/b.test.js', 'starts b'), entry('test/c.test.js', 'runs c')),
    'pytest.ini': '[pytest]\naddopts = --ignore=tests/test_d.py\n',
  });
  const { changes, outcome } = await reviewJson(root);
  expect(changes.map(({ kind, file, line, message }: Change) => `${kind} ${file}:${line} ${message}`)).toEqual([
    'excluded accepted.json:11 the baseline now accepts zero-assertion in test/c.test.js',
    "excluded tests/test_d.py:1 the runner's settings no longer collect this file, which has 1 test",
    'excluded useless.config.json:2 "test/legacy/" was added to `exclude`, so 1 test in 1 file will not be judged',
    'excluded useless.config.json:3 "see" was added to `assertionNames`, so any call of it counts as an assertion',
  ]);
  expect(outcome).toBe('passed');
});
