import { expect, test } from 'vitest';
import { makeRepo } from '../../../support/repo.js';
import { join, outcome, report, row } from './builders.js';

const KILL = [outcome([0], [0])];
const cart = (folder, title = 'adds') => row(`${folder}test/cart.test.ts`, [title], `${folder}src/cart.ts`);
const ownKills = ({ files }) => files.map((file) => file?.ownKilled ?? null);

test.each([
  ['relative', 'test/cart.test.ts', 'src/cart.ts', undefined],
  ['another machine', 'test/cart.test.ts', 'src/cart.ts', '/ci/build'],
  ['absolute', '/ci/build/test/cart.test.ts', '/ci/build/src/cart.ts', undefined],
  ['Windows', 'test\\cart.test.ts', 'src\\cart.ts', 'C:\\my work\\shop'],
  ['Windows, in other letter case', 'C:\\shop\\Test\\Cart.test.ts', 'c:\\shop\\SRC\\cart.ts', undefined],
  ['made above the root', 'packages/x/test/cart.test.ts', 'packages/x/src/cart.ts', '/ci/build'],
  ['compiled tests', 'dist/test/cart.test.js', 'src/cart.ts', '/ci/build'],
  ['tests without a file', '', 'src/cart.ts', '/ci/build'],
])('paths: %s', (_, testKey, sourceKey, projectRoot) => {
  const joined = join([cart('')], report({ [testKey]: ['adds'] }, { [sourceKey]: KILL }, { projectRoot }));
  expect([joined.killed, ownKills(joined)]).toEqual([[1], [1]]);
});

const ofPackage = (projectRoot) => report({ 'test/cart.test.ts': ['adds'] }, { 'src/cart.ts': KILL }, { projectRoot });

test("a package's report finds its package by its titles, or else by its project root", () => {
  expect(ownKills(join([cart('', 'other'), cart('packages/b/')], ofPackage(undefined)))).toEqual([null, 1]);
  const twins = [cart('packages/a/'), cart('packages/b/')];
  expect(ownKills(join(twins, ofPackage('/ci/build/packages/b')))).toEqual([null, 1]);
});

test('between equal packages it is not guessed', () => {
  const { killed, summary } = join([cart('packages/a/'), cart('packages/b/')], ofPackage(undefined));
  expect([killed, summary.notes]).toEqual([[null, null], [expect.stringContaining('matches no scanned test')]]);
});

test("a scan of one package does not take its neighbour's evidence", () => {
  const { root } = makeRepo({ 'a/test/cart.test.ts': '', 'b/test/cart.test.ts': '' }, { git: false });
  const ofNeighbour = report({ 'b/test/cart.test.ts': ['adds'] }, { 'b/src/cart.ts': KILL });
  expect(join([cart('')], ofNeighbour, `${root}/a`).killed).toEqual([null]);
  expect(join([cart('')], ofNeighbour, `${root}/b`).killed).toEqual([1]);
});

test("a namesake of the source is not the file's own", () => {
  const { files } = join([cart('')], report({ 'test/cart.test.ts': ['adds'] }, { 'lib/cart.ts': KILL }));
  expect(files[0]).toMatchObject({ killed: 1, ownCovered: 0, ownRate: null });
});

test('a runner that names only files gives evidence for files', () => {
  const { files, units } = join(
    [cart('')],
    report({ 'test/cart.test.ts': ['test/cart.test.ts'] }, { 'src/cart.ts': KILL }),
  );
  expect([files, units]).toMatchObject([[{ killed: 1, ownKilled: 1, matchedUnits: 0 }], [null]]);
});
