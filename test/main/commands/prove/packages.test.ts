import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { useless, uselessWith } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { makeProject } from './support.js';

vi.setConfig({ testTimeout: 300_000 });

/** Its test passes only when it starts in its own folder. */
function packageWith(folder, manifest, before = '') {
  return {
    [`${folder}/package.json`]: JSON.stringify(manifest),
    [`${folder}/src/twice.js`]: 'exports.twice = function (n) {\n  return n * 2;\n};\n',
    [`${folder}/test/twice.test.js`]: `const assert = require('node:assert');
const { twice } = require('../src/twice.js');
assert.ok(process.cwd().endsWith('${folder.split('/').at(-1)}'));
${before}
it('doubles', () => assert.strictEqual(twice(3), 6));\n`,
  };
}

test('in a monorepo each package runs its own tests, and paths stay relative to the root', async () => {
  const project = makeProject();
  project.write({
    'package.json': '{"scripts": {"test": "turbo test"}}',
    ...packageWith('apps/café shop', { scripts: { test: 'vitest --globals' } }),
    ...packageWith('libs/jest', { scripts: { test: 'jest' }, jest: { transform: {} } }),
    ...packageWith('libs/mocha', { devDependencies: { mocha: '*' } }),
    ...packageWith('libs/other', { scripts: { test: 'ava' } }),
  });
  const { stdout, stderr } = await useless(project.root, 'prove', '--format', 'json');
  expect(JSON.parse(stdout).tests.map(({ file, verdict, killer }) => [file, verdict, killer.file])).toEqual(
    ['apps/café shop', 'libs/jest', 'libs/mocha'].map((at) => [
      `${at}/test/twice.test.js`,
      'catches',
      `${at}/src/twice.js`,
    ]),
  );
  expect(stderr).toContain('left out libs/other/test/twice.test.js: found no supported runner');
});

test("a root with a test script of its own runs its packages' tests", async () => {
  const project = makeProject();
  const files = packageWith('lib', { scripts: { test: 'jest' } });
  files['lib/test/twice.test.js'] = files['lib/test/twice.test.js'].replace('assert.ok(', 'assert.ok(!');
  project.write({ 'package.json': '{"scripts": {"test": "mocha lib/test"}}', ...files });
  expect((await useless(project.root, 'prove')).stdout).toContain('1 test: 1 catches.');
});

test('--resume does not run a finished package again', async () => {
  const [project, outside] = [makeProject(), makeRepo({}, { git: false })];
  const [log, signal] = ['log', 'go'].map((name) => join(outside.root, name));
  const mocha = { scripts: { test: 'mocha' } };
  const note = `require('node:fs').appendFileSync(${JSON.stringify(log)}, 'ran\\n');`;
  const wait = `before(function () { this.timeout(0); while (!require('node:fs').existsSync(${JSON.stringify(signal)})); });`;
  project.write({ ...packageWith('a', mocha, note), ...packageWith('b', mocha, wait) });
  const prove = (...args) => uselessWith({ ...process.env, TMPDIR: outside.root }, project.root, 'prove', ...args);
  let stopped = await prove('--budget', '3');
  // A busy machine needs longer for the first package.
  if (!stopped.stdout.includes('1 catches')) stopped = await prove('--budget', '40', '--resume');
  expect(stopped.stdout).toContain('1 catches');
  expect(existsSync(log)).toBe(true);

  outside.write({ go: '', log: '' });
  expect((await prove('--resume')).stdout).toContain('2 tests: 2 catches.');
  expect(readFileSync(log, 'utf8')).toBe('');
});

test("a file that the runner's settings leave out is named with that cause", async () => {
  const project = makeProject();
  project.write({
    ...packageWith('lib', {}),
    'vitest.config.mjs': "export default { test: { include: ['other/**'] } };",
  });
  const { status, stderr } = await useless(project.root, 'prove', 'lib/test/twice.test.js');
  expect(status).toBe(2);
  expect(stderr).toContain('vitest ran no test of lib/test/twice.test.js. Check that its settings select them.');
});
