import { describe, expect, test } from 'vitest';
import { analyzeTest } from '../../../../src/main/pipeline/signals/analyze.js';
import { join, outcome, report, row, signatures } from './builders.js';

const at = (name, line) => ({ name, location: { start: { line } } });

function joinTitles(rows, testFiles, rest = {}, source = 'a.js') {
  const count = Object.values(testFiles).flat().length;
  return join(rows, report(testFiles, { [source]: signatures(count) }, rest));
}

describe('titles built at run time', () => {
  test.each([
    ['printf codes', "test.each([1, 2])('adds %i', () => {});", ['adds 1', 'adds 2'], [3]],
    ['named columns', "describe.each(rows)('$a.b', () => { it('works', () => {}); });", ['x works', 'y works'], [3]],
    ['concatenation', "for (const x of xs) it('is ' + x + '?', () => {});", ['is a?', 'is b'], [1]],
    ['an empty value', 'for (const x of xs) it(`takes ${x}`, () => {});', ['takes ', 'takes a'], [3]],
    ['an exact title first', "it(`is ${x}`, () => {}); it('is one', () => {});", ['is one', 'is two'], [2, 1]],
    [
      'a function that suites call',
      "describe('a', () => { shared(); }); function shared() { it('works', () => {}); }",
      ['a works', 'b c works'],
      [3],
    ],
    ['but not any suite for a plain test', "xs.forEach(() => { it('works', () => {}); });", ['a works'], [null]],
    [
      'equal patterns, by the order of the run',
      'for (const x of [1, 2]) it(`${x} signs`, () => {}); for (const y of [3]) it(`${y} signs`, () => {});',
      ['1 signs', '2 signs', '3 signs'],
      [3, 4],
    ],
    [
      'equal patterns, pooled when they take turns in one loop',
      'for (const x of [1, 2]) { it(`${x} signs`, () => {}); it(`${-x} signs`, () => {}); }',
      ['1 signs', '-1 signs', '2 signs', '-2 signs'],
      [15, 15],
    ],
    [
      'equal patterns, pooled when their suite repeats',
      "describe.each([1, 2])('%i', () => { it.each([1, 2])('is %i', () => {}); it.each([3])('is %i', () => {}); });",
      ['1 is 1', '1 is 2', '1 is 3', '2 is 1', '2 is 2', '2 is 3'],
      [63, 63],
    ],
    [
      'equal patterns, pooled when nothing says where one ends',
      'for (const x of xs) it(`${x} signs`, () => {}); for (const y of ys) it(`${y} signs`, () => {});',
      ['1 signs', '2 signs', '3 signs'],
      [7, 7],
    ],
  ])('%s', (_, text, names, killed) => {
    expect(joinTitles([analyzeTest({ file: 'a.test.js', text })], { 'a.test.js': names }).killed).toEqual(killed);
  });

  test('a file can run the tests of a function in another', () => {
    const text = "export const shared = () => { it('renders', () => {}); }; it('stays', () => {});";
    const rows = [row('a.test.js', ['own']), analyzeTest({ file: 'common.test.js', text })];
    expect(joinTitles(rows, { 'a.test.js': ['own', 'A renders', 'stays'] }).killed).toEqual([1, 2, null]);
  });

  test("a kill by two of a site's cases is unique to the site", () => {
    const rows = [row('a.test.js', [{ fullName: 'adds %i', titlePattern: 'adds .*?' }])];
    const { units } = join(rows, report({ 'a.test.js': ['adds 1', 'adds 2'] }, { 'a.js': [outcome([0, 1], [0, 1])] }));
    expect(units).toMatchObject([{ covered: 1, unique: 1, killLift: 0 }]);
  });
});

describe('a suite wrapper that the scan cannot see into', () => {
  const site = (suites, name, rest = {}) => ({ name, fullName: `${suites} ${name}`.trim(), ...rest });
  const [opens, closes] = [site('door', 'opens'), site('door', 'closes')];
  const tagged = (name) => ['oak', 'pine'].map((wood) => `door ${wood} ${name} [${wood}]`);

  test.each([
    ['adds suites and a tag to one test', [opens], tagged('opens'), [3]],
    ['has a title that is unknown too', [site('', 'opens')], tagged('opens'), [3]],
    ['adds one suite to two tests', [opens, closes], ['oak door opens', 'oak door closes'], [1, 2]],
    ['adds words after two tests', [opens, closes], ['door opens on oak', 'door closes on oak'], [1, 2]],
    [
      'holds a title that starts another',
      [opens, site('door', 'opens wide')],
      [...tagged('opens'), ...tagged('opens wide')],
      [3, 12],
    ],
    [
      'holds a title that ends another',
      [opens, site('door', 'never opens')],
      [...tagged('opens'), ...tagged('never opens')],
      [3, 12],
    ],
    [
      'holds a table',
      [opens, site('door', 'fits %i frames', { titlePattern: 'door fits .*? frames' })],
      [...tagged('opens'), ...tagged('fits 2 frames')],
      [3, 12],
    ],
    [
      'holds a title that could be anything',
      [opens, site('door', 'name', { titlePattern: 'door .*?' })],
      [...tagged('opens'), ...tagged('creaks')],
      [3, 12],
    ],
    [
      'is used twice with one title, which is pooled',
      [site('', 'opens'), site('', 'opens')],
      ['a opens', 'b opens'],
      [3, 3],
    ],
    [
      'ran a longer title that is gone',
      [opens],
      [...tagged('opens'), ...tagged('opens wide'), ...tagged('never opens')],
      [3],
    ],
    [
      'ran only a longer title that is gone',
      [opens, closes, site('door', 'locks')],
      [...tagged('opens'), ...tagged('closes'), ...tagged('never locks')],
      [3, 12, null],
    ],
    ['is not there: the test ran under its own title', [opens], ['door opens', ...tagged('opens')], [1]],
    ['is not there: the test is skipped', [{ ...opens, skipped: 1 }], tagged('opens'), [null]],
    ['is not there: one title differs', [opens, closes], ['door opens (slowly)', 'door never closes'], [null, null]],
    ['is not there: the suite is another', [opens, closes], ['gate oak opens', 'gate oak closes'], [null, null]],
    ['is not there: the word is another', [opens, closes], ['door reopens', 'door recloses'], [null, null]],
  ])('%s', (_, sites, names, killed) => {
    expect(joinTitles([row('a.test.js', sites)], { 'a.test.js': names }).killed).toEqual(killed);
  });

  test("gives lines of its own file, which take no test of the report's file", () => {
    const names = [...tagged('opens'), ...tagged('closes')].map((name) => at(name, 12));
    expect(joinTitles([row('a.test.js', [opens, closes])], { 'a.test.js': names }).killed).toEqual([3, 12]);
  });

  test("does not keep a package's report from finding its folder", () => {
    expect(
      joinTitles([row('packages/a/test/a.test.js', [opens])], { 'test/a.test.js': tagged('opens') }).killed,
    ).toEqual([3]);
  });
});

describe('equal titles', () => {
  const twoFiles = [row('a.test.js', ['same']), row('b.test.js', ['same', 'other'])];
  const listed = { 'a.test.js': ['same'], 'b.test.js': ['other'] };

  test('that Jest merged across files share their figures, and none claims the unique kill', () => {
    const { units, summary } = joinTitles(twoFiles, listed, { config: { testRunner: 'jest', disableBail: true } });
    const shared = { killed: 1, unique: null, pooledWith: 1, inSubset: true };
    expect(units).toMatchObject([shared, shared, { unique: 2, pooledWith: 0 }]);
    expect(summary.redundantUnits).toBe(0);
  });

  test('are not merged across files by Vitest, nor with a file that did not run', () => {
    expect(joinTitles(twoFiles, listed).killed).toEqual([1, null, 2]);
    expect(joinTitles(twoFiles, { 'a.test.js': ['same'] }, { config: { testRunner: 'jest' } }).killed).toEqual([
      1,
      null,
      null,
    ]);
  });

  test('in one file are told apart only if each has an id', () => {
    const rows = [row('a.test.js', ['same', 'same', { fullName: 'same', skipped: 1 }])];
    expect(joinTitles(rows, { 'a.test.js': [at('same', 11), at('same', 1)] }).killed).toEqual([2, 1, null]);
    expect(joinTitles(rows, { 'a.test.js': [at('same', 11)] }).killed).toEqual([1, 1, null]);
  });
});

test('a line finds a renamed test, but takes no site that has its own', () => {
  const tests = { 'a.test.js': [at('one', 50), at('old name', 12), at('deleted', 1)] };
  expect(joinTitles([row('a.test.js', ['one', 'two'])], tests).killed).toEqual([1, 2]);
});

describe('Stryker.NET', () => {
  const rows = [row('Shop.Tests/CartTests.cs', ['CartTests.Adds', 'CartTests.Empty.Totals'], 'Shop/Cart.cs')];
  const [testKey, sourceKey] = ['D:\\a\\1\\Shop.Tests\\CartTests.cs', 'D:\\a\\1\\Shop\\Cart.cs'];

  test.each([testKey, 'Shop.Tests.CartTests'])('names are qualified and carry arguments, under %s', (key) => {
    const names = [
      'Shop.CartTests.Adds(a: 1.5, b: "x).y")',
      'Shop.CartTests(2).Adds<Int32>(3)',
      'Shop.CartTests+Empty.Totals',
    ];
    const { killed, files } = joinTitles(rows, { [key]: names }, { config: undefined }, sourceKey);
    expect([killed, files[0].ownKilled]).toEqual([[3, 4], 7]);
  });

  test('a static mutant that lists no covering test counts for its killers only', () => {
    const tests = { [testKey]: ['Shop.CartTests.Adds', 'Shop.CartTests+Empty.Totals'] };
    const statics = [outcome([], [1]), outcome([])].map((mutant) => ({ ...mutant, static: true }));
    const joined = (...mutants) => join(rows, report(tests, { [sourceKey]: mutants }, { config: undefined }));
    const sound = { covered: 1, killRate: 1 };
    expect(joined(outcome([0], [0]), ...statics)).toMatchObject({ units: [sound, sound], files: [{ covered: 2 }] });
    expect(joined(...statics).units).toMatchObject([{ covered: 0 }, sound]);
  });

  test('an empty list is otherwise every test', () => {
    const mutants = [outcome([0], [0]), outcome([]), outcome([], [1]), { status: 'NoCoverage', coveredBy: [] }];
    const tests = { [testKey]: ['Shop.CartTests.Adds', 'Shop.CartTests+Empty.Totals'] };
    const { units, summary } = join(rows, report(tests, { [sourceKey]: mutants }, { config: undefined }));
    expect(units).toMatchObject([
      { covered: 3, killed: 1 },
      { covered: 2, killed: 1 },
    ]);
    expect(summary.notes).toEqual([expect.stringContaining('does not say whether bail was off')]);
  });
});

test.each(['', 'CartTests', 'Tests/ShopTests/CartTests.swift'])('Swift names, under "%s"', (key) => {
  const rows = [
    row('Tests/ShopTests/CartTests.swift', ['CartTests.testAdds', 'CartTests.totals', 'free'], 'Sources/Cart.swift'),
  ];
  const names = ['CartTests.testAdds', 'ShopTests.CartTests/totals(of:)', 'ShopTests.free()'];
  const { killed, files } = joinTitles(rows, { [key]: names }, {}, 'Sources/Cart.swift');
  expect([killed, files[0].ownKilled]).toEqual([[1, 2, 4], 7]);
});
