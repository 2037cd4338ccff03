import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openCheckout } from '../../../../src/main/checkout/checkout.js';
import { findRunner } from '../../../../src/main/checkout/runners/detect.js';
import { runnerSettings } from '../../../../src/main/commands/mutate/stryker/config.js';
import { sourcePatterns } from '../../../../src/main/commands/mutate/stryker/files.js';
import { findStryker } from '../../../../src/main/commands/mutate/stryker/install.js';
import { makeRepo } from '../../../support/repo.js';

const manifest = (fields) => ({ 'package.json': JSON.stringify(fields) });
const open = (files, folder = '') => openCheckout(join(makeRepo(files).root, folder));

describe('the runner', () => {
  test.each([
    ['a chained script', manifest({ scripts: { test: 'pnpm lint&&vitest run' } }), 'vitest'],
    ['the unit script', manifest({ scripts: { 'test:all': 'mocha', 'test:unit': 'jest', test: 'run-s' } }), 'jest'],
    [
      'a script before a dependency',
      manifest({ scripts: { test: 'c8 mocha' }, devDependencies: { jest: '' } }),
      'mocha',
    ],
    ['a config file', { ...manifest({ devDependencies: { vitest: '' } }), 'jest.config.ts': '' }, 'jest'],
  ])('is found from %s', async (_, files, name) => {
    expect(findRunner(await open(files)).name).toBe(name);
  });

  test("is the workspace's when the package names none, and Stryker's when that is configured", async () => {
    const checkout = await open({ ...manifest({ devDependencies: { vitest: '' } }), 'a/package.json': '{}' }, 'a');
    expect([undefined, 'command', 'jest'].map((own) => findRunner(checkout, own).name)).toEqual([
      'vitest',
      'vitest',
      'jest',
    ]);
  });

  test('is refused when it is none of the three', async () => {
    const checkout = await open(manifest({ scripts: { test: 'node --test' } }));
    expect(() => findRunner(checkout)).toThrow('found no Vitest, Jest or mocha');
  });

  test("gets the script's variables and Node's flags", async () => {
    const script =
      'cross-env TZ="Europe/Paris" P=$PATH node --experimental-vm-modules node_modules/jest/bin/jest.js -i';
    expect(findRunner(await open(manifest({ scripts: { test: script } })))).toEqual({
      name: 'jest',
      args: ['-i'],
      env: { TZ: 'Europe/Paris', NODE_OPTIONS: '--experimental-vm-modules' },
    });
  });

  test.each([
    ['vitest run -c "my config.ts"', { vitest: { configFile: 'my config.ts' } }],
    ['jest --ci --config=./scripts/jest.js', { jest: { configFile: './scripts/jest.js' } }],
    ['react-scripts test', { jest: { projectType: 'create-react-app' } }],
    [
      'mocha -r env -R spec --check-leaks test/ more/',
      { mochaOptions: { require: ['env'], spec: ['test/', 'more/'] } },
    ],
    ['mocha --recursive --extension ts --timeout 99', { mochaOptions: { spec: ['test/**/*.@(ts)'] } }],
  ])('is told what `%s` tells it', async (script, settings) => {
    const checkout = await open({ ...manifest({ scripts: { test: script } }), 'test/a.ts': '' });
    expect(runnerSettings(findRunner(checkout), checkout.root)).toMatchObject(settings);
  });
});

describe('the install command', () => {
  const both = (version) => `@stryker-mutator/core@${version} @stryker-mutator/jest-runner@${version}`;
  const core = (version) => ({ 'node_modules/@stryker-mutator/core/package.json': JSON.stringify({ version }) });

  test.each([
    [{}, '20.19.0', `npm install -D ${both('9.6.1')}`],
    [{ 'bun.lock': '' }, '22.12.0', `bun add -d ${both('10.1.1')}`],
    [{ 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': '' }, '24.0.0', `pnpm add -D -w ${both('10.1.1')}`],
    [{ 'yarn.lock': '', ...manifest({ workspaces: ['a'] }) }, '20.19.0', `yarn add -D -W ${both('9.6.1')}`],
    [
      { 'package-lock.json': '', ...manifest({ packageManager: 'yarn@4.1.0' }) },
      '22.0.0',
      `yarn add -D ${both('10.1.1')}`,
    ],
    [core('8.7.1'), '22.12.0', 'npm install -D @stryker-mutator/jest-runner@8.7.1'],
    [core('10.0.0'), '20.19.0', `npm install -D ${both('9.6.1')}`],
    [core('6.4.2'), '20.19.0', `npm install -D ${both('9.6.1')}`],
  ])('for %j on Node %s is %s', async (files, node, command) => {
    const checkout = await open(files);
    expect(() => findStryker(checkout, 'jest', node)).toThrow(`In ${checkout.root}, run: ${command}`);
  });

  test("for a workspace's package uses the workspace's manager", async () => {
    const checkout = await open({ 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': '', 'a/package.json': '{}' }, 'a');
    expect(() => findStryker(checkout, 'jest', '20.19.0')).toThrow(`run: pnpm add -D ${both('9.6.1')}`);
  });
});

describe('the versions', () => {
  const installed = (name, fields) => ({ [`node_modules/${name}/package.json`]: JSON.stringify(fields) });
  /** `given` is the runner with its version, and Stryker's version if that is installed. */
  async function refusal(given, node, plugin = {}, files = {}) {
    const [runner, version, stryker] = given.split(' ');
    const checkout = await open({
      ...installed(runner, { version }),
      ...(stryker && installed('@stryker-mutator/core', { version: stryker })),
      ...(stryker && installed(`@stryker-mutator/${runner}-runner`, { version: stryker, ...plugin })),
      ...files,
    });
    try {
      return findStryker(checkout, runner, node) && null;
    } catch (error) {
      return error.message;
    }
  }

  test.each([
    ['vitest 5.0.1 10.0.0', '22.12.0', '10.1.1'],
    ['vitest 5.0.0-beta.2 9.6.1', '24.0.0', '10.1.1'],
    ['vitest 4.1.0 9.5.1', '20.19.0', '9.6.1'],
    ['vitest 1.6.0', '22.12.0', '8.7.1'],
    ['mocha 12.0.0', '22.12.0', '10.1.1'],
    ['mocha 12.0.0 9.6.1', '22.12.0', '10.1.1'],
    ['mocha 11.0.0', '20.19.0', '9.6.1'],
  ])('%s on Node %s is told to install Stryker %s', async (given, node, version) => {
    expect(await refusal(given, node)).toContain(`run: npm install -D @stryker-mutator/core@${version} `);
  });

  test.each([
    ['mocha 12.0.0', '20.19.0', 'Use Node 22 or later, or mocha 7.2 to 11.'],
    ['vitest 5.0.0 9.6.1', '20.19.0', 'Use Node 22 or later, or Vitest 2 to 4.'],
    ['jest 22.4.4', '22.12.0', 'Use Jest 24 or later.'],
    ['jest 23.6.0 9.6.1', '20.19.0', 'Use Jest 24 or later.'],
    ['mocha 6.2.3', '22.12.0', 'Use mocha 7.2 to 11.'],
  ])('%s on Node %s gets no install command, since none would help', async (given, node, advice) => {
    const message = await refusal(given, node);
    expect(message).toContain(advice);
    expect(message).not.toContain('@stryker-mutator');
  });

  test.each(['vitest 5.0.1 10.1.0', 'vitest 4.0.9 9.5.1', 'mocha 12.0.0 10.0.0', 'jest 24.0.0 8.7.1'])(
    '%s works',
    async (given) => expect(await refusal(given, '22.12.0')).toBeNull(),
  );

  test("an installed plugin's own range decides", async () => {
    const asking = (mocha) => ({ peerDependencies: { mocha } });
    expect(await refusal('mocha 13.0.0 11.0.0', '24.0.0', asking('>= 8 < 14'))).toBeNull();
    expect(await refusal('mocha 9.0.0 11.0.0', '24.0.0', asking('>= 10'))).toContain('does not work with mocha 9.0.0');
  });

  test("Stryker's other packages move with the core", async () => {
    const files = manifest({ devDependencies: { '@stryker-mutator/typescript-checker': '9.6.1' } });
    expect(await refusal('mocha 12.0.0 9.6.1', '22.12.0', {}, files)).toContain('typescript-checker@10.1.1');
  });

  test('a runner that is not installed yet is taken at its declared version', async () => {
    const checkout = await open(manifest({ devDependencies: { mocha: '^12.0.1' } }));
    expect(() => findStryker(checkout, 'mocha', '20.19.0')).toThrow('Use Node 22 or later');
  });
});

describe('the sources', () => {
  const paths = 'index.js src/a.ts src/a.test.ts src/a.d.ts src/build/b.vue scripts/c.js vite.config.ts test/help.js';
  const select = async (options, own = {}) => {
    const checkout = await open(Object.fromEntries(paths.split(' ').map((path) => [path, ''])));
    return sourcePatterns(checkout, { mutate: [], only: null, ...options }, own);
  };

  test('are the production code by default', async () => {
    expect(await select({})).toEqual(['index.js', 'src/a.ts', 'src/build/b.vue']);
  });

  test("follow the repository's Stryker configuration, unless a flag chooses", async () => {
    const own = { mutate: ['lib/**'] };
    expect(await select({}, own)).toEqual(['lib/**']);
    expect(await select({ mutate: ['src', 'scripts', ':!*.vue'] }, own)).toEqual(['scripts/c.js', 'src/a.ts']);
    expect(await select({ mutate: ['src'], only: new Set(['index.js', 'src/a.ts']) }, own)).toEqual(['src/a.ts']);
  });

  test('are never tests', async () => {
    await expect(select({ mutate: ['test'] })).rejects.toThrow('found no JavaScript or TypeScript source to mutate');
  });
});
