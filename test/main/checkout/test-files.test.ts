import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { findTestFiles } from '../../../src/main/checkout/test-files.js';
import { isTestPath } from '../../../src/main/checkout/test-paths.js';
import { InputError } from '../../../src/shared/errors.js';
import { makeRepo, type Repo } from '../../support/repo.js';

const words = (text: string) => text.trim().split(/\s+/).sort();
const repoOf = (paths: string[], options = {}) =>
  makeRepo(Object.fromEntries(paths.map((path) => [path, ''])), options);

async function find(paths: string[], { patterns = [] as string[], below = '', git = true } = {}) {
  return findTestFiles(await openCheckout(join(repoOf(paths, { git }).root, below)), { patterns });
}

describe('by default', () => {
  const tests = words(`
    a.test.js a.spec.tsx a.test.mts a.test.cjs add/test.ts a_test.ts a-test.js test-a.mjs a.test-d.ts a.cy.js a.e2e.ts
    app.e2e-spec.ts a.test.browser.ts test/a.js pkg/tests/deep/a.ts src/__tests__/a.jsx spec/a.js e2e/a.ts
    cypress/integration/a.js Tests/A.JS Cart.Test.TS runtime-tests/a.ts`);
  const possible = words('CartTest.js cartSpec.js openapi-spec.ts');
  const support = words(`
    src/__mocks__/a.ts src/test-utils.tsx testHelpers/a.js src/testing/a.ts setupTests.js vitest.setup.ts
    global-setup.ts features/support/world.js`);
  const production = words(`
    latest.ts contest/a.js src/attestation.ts testimonials/a.js inspect.js specification.ts src/setup.ts src/utils.ts
    src/support/ticket.ts src/helpers/a.js vitest.config.ts ab-test/banner.ts`);

  it('finds tests by name and folder', async () => {
    const found = await find([...tests, ...possible, ...production, 'test/a.d.ts', 'test/a.json', 'test/run.sh']);
    expect(found).toMatchObject({ candidates: [...tests, ...possible].sort(), unsupported: [], leftOut: [] });
  });

  it('tells test code from production code', () => {
    expect([...tests, ...support].filter((path) => !isTestPath(path))).toEqual([]);
    expect([...production, ...possible].filter(isTestPath)).toEqual([]);
  });

  it.each([true, false])('takes every file of a root that is a test folder (git: %s)', async (git) => {
    const { candidates } = await find(['test/a.js', 'b.test.js'], { below: 'test', git });
    expect(candidates).toEqual([git ? 'test/a.js' : 'a.js']);
  });

  it('lists a test once when a link leads to it', async () => {
    const { root } = repoOf(['a.test.js']);
    symlinkSync('a.test.js', join(root, 'alias.test.js'));
    symlinkSync('nowhere', join(root, 'broken.test.js'));
    expect(findTestFiles(await openCheckout(root)).candidates).toEqual(['a.test.js', 'broken.test.js']);
  });
});

describe('fixtures', () => {
  const paths = words(`
    evals/fixtures/a.test.js src/__fixtures__/a.test.js test/fixtures/a.test.js test/x/testdata/a.test.js
    src/fixtures/a.test.js`);

  it('are pruned and counted', async () => {
    expect(await find(paths)).toMatchObject({
      candidates: ['src/fixtures/a.test.js'],
      leftOut: words('evals/fixtures/ src/__fixtures__/ test/fixtures/ test/x/testdata/').map((path) => ({
        path,
        reason: 'fixtures',
        files: 1,
      })),
    });
  });

  it.each(['evals/fixtures', 'test/fixtures'])('are scanned when the root is %s', async (below) => {
    expect(await find(paths, { below })).toMatchObject({ candidates: [`${below}/a.test.js`], leftOut: [] });
  });

  it('give way to a pattern, except for evals', async () => {
    expect(await find(paths, { patterns: ['*.js'] })).toMatchObject({
      candidates: paths.slice(1),
      leftOut: [{ reason: 'fixtures', files: 1 }],
    });
  });
});

describe('patterns', () => {
  let repo: Repo;
  beforeAll(() => {
    const paths = words(`
      a.js b.ts A.test.js src/a.js src/deep/a.js src/deep/b.test.ts srcs/c.js x1.js x-.js (g)/a+b.js {a,b}.js [id]/a.js`);
    repo = repoOf([...paths, ...paths.map((path) => `pkg/${path}`)], { commit: true });
  });

  const cases = String.raw`
    . | src | src/ | ./src | src/../srcs | sr | src* | *.js | src/*.js | */deep | */deep/* | ?.js | **/a.js | src/**/a.js
    x[0-9].js | x[!0-9].js | x[^0-9].js | x[[:digit:]].js | x[a\-z].js | x[].js | [id] | \[id\]/* | (g)/* | {a,b}.js | *+*
    :(glob)*.js | :(glob)**/a.js | :(glob)src/** | :(glob)src/**/a.js | :(glob)src/* | :(glob)src | :(glob)src?a.js
    :(glob)s**.js | :(icase)a.TEST.js | :(icase,glob)SRC/*.js | :(literal)*.js | :(literal)[id]/a.js | :/pkg/src
    :(top)pkg/*.ts | *.js :!src | . :^*.ts | src :(exclude)*.test.* | . :(exclude,glob)**/deep/** | a.js b.ts`;

  describe.each(['', 'pkg/'])('from the root "%s"', (prefix) => {
    it.each(cases.trim().split(/\s*[|\n]\s*/))('%s selects what git does', async (line) => {
      const patterns = line.split(' ');
      const byGit = repo.git('-C', prefix, 'ls-files', '--full-name', '--', ...patterns).split('\n');
      const { candidates } = findTestFiles(await openCheckout(join(repo.root, prefix)), { patterns });
      expect(candidates).toEqual(byGit.filter(Boolean));
    });
  });

  it('may be absolute', async () => {
    const patterns = [join(repo.root, 'srcs')];
    expect(findTestFiles(await openCheckout(repo.root), { patterns }).candidates).toEqual(['srcs/c.js']);
  });

  it('narrow the defaults when all of them exclude', async () => {
    const found = await find(['a.test.js', 'a.js', 'old/b.test.js'], { patterns: [':!old'], git: false });
    expect(found.candidates).toEqual(['a.test.js']);
  });

  it('name the programs that cannot be read', async () => {
    const found = await find(['verify.mjs', 'verify.sh', 'verify.md'], { patterns: ['verify*'] });
    expect(found).toMatchObject({ candidates: ['verify.mjs'], unsupported: [{ file: 'verify.sh' }] });
  });

  it.each([
    ['', 'is empty'],
    [':(glob', 'lacks its closing'],
    [':(attr:x)a', 'unknown magic "attr:x"'],
    ['../other', 'leads out of'],
    ['[z-a]', 'malformed'],
  ])('refuse "%s"', async (pattern, cause) => {
    const result = find([], { patterns: [pattern], git: false });
    await expect(result).rejects.toThrow(InputError);
    await expect(result).rejects.toThrow(cause);
  });
});
