import { expect, it } from 'vitest';
import { collectRepo, rank } from '../../../../src/index.js';
import { makeRepo } from '../../../support/repo.js';

const reader = `import { readFileSync } from 'node:fs';
  export const read = (name) => readFileSync(process.cwd() + '/' + name, 'utf8');
  export const appText = () => read('src/app.ts');`;

async function findingOf(files) {
  const [row] = await rank({ root: makeRepo(files).root });
  return row.finding;
}

it.each([
  [`read('src/app.ts')`, 'source-inspection'],
  ['appText()', 'source-inspection'],
  [`read('fixtures/app.ts')`, 'clean'],
  [`compile('src/app.ts')`, 'clean'],
])('traces %s through a helper of another file', async (subject, finding) => {
  const files = {
    'test/read.ts': reader,
    'src/compile.ts': reader.replace('const read =', 'const compile ='),
    'test/app.test.ts': `import { appText, read } from './read'; import { compile } from '../src/compile';
      it('exports', () => expect(${subject}).toContain('export'));`,
  };
  expect(await findingOf(files)).toBe(finding);
});

it('does not take one mock check for the whole of a test that asserts through a helper', async () => {
  const test = (more) => `import { balances } from './ledger';
    it('pays', () => { const sent = vi.fn(); const book = pay(sent); ${more} expect(sent).toHaveBeenCalled(); });`;
  const helper = { 'test/ledger.ts': 'export const balances = (book) => expect(book.total).toBe(0);' };
  expect(await findingOf({ ...helper, 'test/pay.test.ts': test('balances(book);') })).toBe('clean');
  expect(await findingOf({ ...helper, 'test/pay.test.ts': test('') })).toBe('restates-implementation');
});

it('gives each test its local helpers and the context of its file', async () => {
  const { root } = makeRepo({
    'pay.test.ts': `vi.mock('./bank');
      const settles = (book) => { expect(book.open).toBe(0); if (book.next) settles(book.next); };
      beforeEach(() => vi.useFakeTimers());
      it('uses the helper', async () => { await sleep(500); settles(pay()); });
      it('stands alone', () => { expect(pay(vi.fn())).toBeDefined(); });`,
  });
  const [{ units, ...file }] = await collectRepo({ root });
  expect(file).toMatchObject({ expects: 2, weakExpects: 1, mocks: 2, moduleMocks: 1, realWaits: 0 });
  expect(units).toMatchObject([
    { expects: 1, weakExpects: 0, mocks: 1, moduleMocks: 1, realWaits: 0 },
    { expects: 1, weakExpects: 1, mocks: 2, moduleMocks: 1 },
  ]);
});

it('keeps what a test assigns to a shared variable out of the other tests', async () => {
  const { root } = makeRepo({
    'pay.test.ts': `let bank;
      const open = () => bank.open();
      beforeEach(() => {
        bank = connect(vi.fn());
      });
      it('stubs twice more', () => {
        bank = connect(vi.fn(), vi.fn());
        expect(open()).toBe(1);
      });
      it('takes the bank of the hook', () => {
        expect(open() + bank.total).toBe(1);
      });`,
  });
  const [{ units }] = await collectRepo({ root });
  expect(units.map(({ mocks }) => mocks)).toEqual([3, 1]);
});
