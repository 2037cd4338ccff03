import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placeOf } from '../../../../src/main/checkout/checkout.js';
import { loadConfig } from '../../../../src/main/checkout/config.js';
import { uselessJson } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { auditJson, HOLLOW } from './support.js';

const NAME = 'useless.config.json';

test('audit and scan share the file at the top level, also under a narrowed root', async () => {
  const weights = { tautology: 0, weak: 0, mockBurden: 0, cost: 0, mirror: 0, environment: 0 };
  const { root } = makeRepo({
    [NAME]: JSON.stringify({ exclude: ['app/old/', ':(glob)**/gen.*'], assertionNames: ['see*'], weights }),
    'app/a.test.js': `test('shows', () => { page.seeText('a'); });\n${HOLLOW}`,
    'app/old/b.test.js': HOLLOW,
    'app/gen.test.js': HOLLOW,
  });
  expect((await auditJson(root, '--root app')).findings).toMatchObject([{ file: 'a.test.js', test: 'subtracts' }]);
  expect((await uselessJson(root)).rows).toMatchObject([{ file: 'app/a.test.js', score: 0 }]);
});

test("a named file comes before the root's, and that before the top level's", async () => {
  const { root } = makeRepo({
    [NAME]: '{"exclude": ["top"], "assertionNames": ["see"]}',
    [`app/${NAME}`]: '\uFEFF{"exclude":\r\n["own", ":!short", ":/far"]}',
    'ci/other.json': '{"exclude": ["named"]}',
  });
  const place = placeOf(join(root, 'app'));
  expect(await loadConfig(place)).toEqual({ exclusions: [':(exclude)own', ':(exclude)short', ':(exclude,top)far'] });
  expect(await loadConfig(place, join(root, 'ci/other.json'))).toEqual({ exclusions: [':(exclude)named'] });
});

test.each([
  [{ excludes: [] }, 'unknown key "excludes". The keys are exclude, assertionNames, weights'],
  [{ exclude: 'old' }, 'at exclude'],
  [{ exclude: [''] }, 'cannot be empty'],
  [{ exclude: ['!old'] }, 'cannot be negated'],
  [{ exclude: ['/old'] }, 'cannot start with "/"'],
  [{ exclude: ['test\\old'] }, 'separate folders with "/"'],
  [{ assertionNames: ['page.see'] }, 'function or method alone'],
  [{ assertionNames: ['*'] }, 'every call'],
  [{ weights: { costs: 1 } }, '"costs" is not a component'],
])('%j is refused', async (config, cause) => {
  await expect(loadConfig(placeOf(makeRepo({ [NAME]: JSON.stringify(config) }).root))).rejects.toThrow(cause);
});

test('a file that links out of the repository is not read', async () => {
  const [{ root }, other] = [makeRepo(), makeRepo({ [NAME]: '{}' })];
  symlinkSync(join(other.root, NAME), join(root, NAME));
  await expect(loadConfig(placeOf(root))).rejects.toThrow('not a regular file inside the repository');
});
