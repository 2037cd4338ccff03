import { expect, it } from 'vitest';
import { collectRepo } from '../../../../src/index.js';
import { makeRepo } from '../../../support/repo.js';

const code = (name, lines = 1) => `export function ${name}() {}\n${'// more\n'.repeat(lines - 1)}`;
const testOf = (name, from) => `import { ${name} } from '${from}'; it('works', () => expect(${name}()).toBe(1));`;

async function rowOf(files) {
  const [row] = await collectRepo({ root: makeRepo(files).root });
  return row;
}

it.each([
  ['beside it', 'src/cart.test.ts', 'src/cart.ts'],
  ['above __tests__', 'src/__tests__/cart.tsx', 'src/cart.tsx'],
  ['in the mirrored tree', 'tests/shop/cart.spec.js', 'src/shop/cart.js'],
  ['as the index of its folder', 'src/cart/test.ts', 'src/cart/index.ts'],
  ['without a qualifier', 'src/cart.browser.test.ts', 'src/cart.ts'],
  ['in a language that is not parsed', 'src/Cart.test.ts', 'src/Cart.svelte'],
])('finds the source by name %s', async (_, test, source) => {
  const row = await rowOf({ [test]: `it('works', () => {});`, [source]: code('total', 3) });
  expect(row).toMatchObject({ source, sourceLines: 3, sourceFiles: 1 });
});

it.each([
  ['a .js specifier', '../packages/shop/src/cart.js', {}],
  ['a barrel', '../packages/shop/src', {}],
  ['the build output', '../packages/shop/dist/cart.js', {}],
  ['a workspace package', '@acme/shop', { 'packages/shop/package.json': '{"name":"@acme/shop","main":"dist/i.js"}' }],
  [
    'tsconfig paths',
    'shop/cart',
    { 'tsconfig.json': '{"extends":"@acme/absent","compilerOptions":{"paths":{"shop/*":["./packages/shop/src/*"]}}}' },
  ],
])('finds the source by import through %s', async (_, specifier, more) => {
  const row = await rowOf({
    'packages/shop/src/index.ts': `export * from './tax.js'; export * from './cart.js';`,
    'packages/shop/src/cart.ts': code('total'),
    'packages/shop/src/tax.ts': code('tax'),
    'test/checkout.test.ts': testOf('total', specifier),
    ...more,
  });
  expect(row.source).toBe('packages/shop/src/cart.ts');
});

it('never takes a helper for the source', async () => {
  const row = await rowOf({ 'test/seed.ts': code('seed'), 'test/seed.test.ts': testOf('seed', './seed') });
  expect(row).toMatchObject({ source: null, sourceLines: null });
});

it('measures a barrel by the modules behind it, cycles included', async () => {
  const row = await rowOf({
    'cart.ts': `export * from './cart/index'; export { tax } from './tax';`,
    'cart/index.ts': `export * from './total'; export * from '../cart';`,
    'cart/total.ts': code('total', 1200),
    'tax.ts': code('tax', 400),
    'cart.test.ts': testOf('total', './cart'),
  });
  expect(row).toMatchObject({ source: 'cart.ts', sourceLines: 1600, sourceFiles: 2, dataSubject: false });
});

it.each([
  ['literal data', `export const towns = ['Ely', 'Rye'] as const;`, true],
  ['data that checks itself', `export const towns = schema.parse(['Ely', 'Rye']);`, true],
  ['a one-function utility', 'export const towns = () => [];', false],
  ['a computed value', 'export const towns = load().map(tidy);', false],
  ['a barrel over code', `export * from './code';`, false],
])('knows whether %s is a data subject', async (_, source, dataSubject) => {
  const row = await rowOf({
    'towns.ts': source,
    'code.ts': code('towns'),
    'towns.test.ts': `import { towns } from './towns'; it('has two', () => expect(towns.length).toBe(2));`,
  });
  expect(row.dataSubject).toBe(dataSubject);
});

it('finds the source in a sample project that is kept among fixtures', async () => {
  const { root } = makeRepo({
    'test/fixtures/shop/cart.ts': code('total'),
    'test/fixtures/shop/cart.test.ts': testOf('total', './cart'),
  });
  expect(await collectRepo({ root: `${root}/test/fixtures/shop` })).toMatchObject([{ source: 'cart.ts' }]);
});
