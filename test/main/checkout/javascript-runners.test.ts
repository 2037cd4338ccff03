import { describe, expect, it } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { findTestFiles } from '../../../src/main/checkout/test-files.js';
import { makeRepo } from '../../support/repo.js';

const TEST = "it('pays', () => { pay(); });";
const PATHS = [
  'checks/pay.js',
  'src/pay.test.js',
  'test/data/input.test.js',
  'test/fixtures/loader.test.js',
  'test/pay.js',
];
const [CHECK, UNIT, DATA, FIXTURE, PLAIN] = PATHS;
const manifest = (fields) => ({ 'package.json': JSON.stringify(fields) });

async function candidates(files, folder = '') {
  const { root } = makeRepo({ ...Object.fromEntries(PATHS.map((path) => [path, TEST])), ...files });
  return findTestFiles(await openCheckout(`${root}/${folder}`)).candidates;
}

describe('the files that a JavaScript runner collects', () => {
  it.each([
    ['no runner', {}, [UNIT, DATA, PLAIN]],
    ['the defaults of a dependency', manifest({ devDependencies: { vitest: '4' } }), [UNIT, DATA, FIXTURE, PLAIN]],
    [
      'a runner that no script starts',
      {
        ...manifest({ scripts: { test: 'vitest run' }, devDependencies: { vitest: '4', jest: '30' } }),
        'vitest.config.js': "export default { test: { exclude: ['**/fixtures/**'] } };",
      },
      [UNIT, DATA, PLAIN],
    ],
    [
      'Vitest’s exclude',
      {
        'vitest.config.ts':
          "export default defineConfig({ test: { exclude: [...configDefaults.exclude, 'test/{data,fixtures}/**'] } });",
      },
      [UNIT, PLAIN],
    ],
    [
      'Vitest’s include, from a constant, in a function',
      {
        'vite.config.mts':
          "const include = ['checks/*.js'] as const;\r\nexport default defineConfig(() => ({ test: { include } }));",
      },
      [CHECK, PLAIN],
    ],
    [
      'Vitest’s projects',
      {
        'vitest.config.js':
          "export default { test: { projects: [{ test: { include: ['checks/*'] } }, { test: { dir: 'src' } }] } };",
      },
      [CHECK, UNIT, DATA, PLAIN],
    ],
    [
      'a merged configuration',
      {
        'base.js': "export default { test: { exclude: ['**/data/**'] } };",
        'vitest.config.js':
          "import base from './base';\nexport default mergeConfig(base, { test: { exclude: ['**/fixtures/**'] } });",
      },
      [UNIT, PLAIN],
    ],
    [
      'Jest in package.json',
      manifest({ jest: { testPathIgnorePatterns: ['<rootDir>/test/data/'] } }),
      [UNIT, FIXTURE, PLAIN],
    ],
    ['Jest’s testRegex', { 'jest.config.json': '\uFEFF{ "testRegex": "/checks/.*\\\\.js$" }' }, [CHECK, PLAIN]],
    ['Jest’s roots', { 'jest.config.cjs': "module.exports = { roots: ['<rootDir>/src'] };" }, [UNIT, PLAIN]],
    ['mocha’s spec in YAML', { '.mocharc.yml': 'spec:\n  - checks\n  - src/*.test.js\n' }, [CHECK, UNIT, PLAIN]],
    [
      'mocha’s command line',
      manifest({ scripts: { test: 'c8 mocha -R dot --recursive --ignore "test/data/**"' } }),
      [UNIT, FIXTURE, PLAIN],
    ],
  ])('follow from %s', async (_, files, expected) => {
    expect(await candidates(files)).toEqual(expected);
  });

  it.each([
    ['a computed value', { 'vitest.config.js': 'export default { test: { include: patterns() } };' }],
    ['an unknown spread', { 'jest.config.js': "module.exports = { ...require('shared-jest') };" }],
    [
      'a later change',
      { 'jest.config.js': "const config = { roots: ['src'] };\nconfig.roots.push('test');\nmodule.exports = config;" },
    ],
    ['a cycle', { 'jest.config.js': 'const a = b; const b = a; module.exports = a;' }],
    ['a syntax error', { 'vitest.config.js': 'export default { test: {' }],
    [
      'a second runner',
      {
        ...manifest({ devDependencies: { 'karma-jasmine': '5' } }),
        'jest.config.js': "module.exports = { roots: ['src'] };",
      },
    ],
    [
      'a second configuration',
      {
        ...manifest({ devDependencies: { jest: '30' } }),
        'jest.slow.config.js': "module.exports = { roots: ['e2e'] };",
      },
    ],
  ])('are left to their paths after %s', async (_, files) => {
    expect(await candidates(files)).toEqual([UNIT, DATA, PLAIN]);
  });

  const onlySource = { 'vitest.config.js': "export default { test: { include: ['src/*.test.js'] } };" };

  it('do not rule out a file that imports another runner', async () => {
    const files = { ...onlySource, [DATA]: `import { test } from '@playwright/test';\n${TEST}` };
    expect(await candidates(files)).toEqual([UNIT, DATA, PLAIN]);
  });

  it('do not rule out the folder that the user scans', async () => {
    expect(await candidates(onlySource, 'test/data')).toEqual([DATA]);
  });

  it('are not taken from a sample project among the fixtures', async () => {
    const files = { 'test/fixtures/package.json': JSON.stringify({ devDependencies: { jest: '30' } }) };
    expect(await candidates(files)).toEqual([UNIT, DATA, PLAIN]);
  });
});
