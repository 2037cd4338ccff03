import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { addCase } from '../../../../src/main/commands/bench/add-case.js';
import { runBench } from '../../../../src/main/commands/bench/with-bench.js';
import { makeRepo } from '../../../support/repo.js';
import { shopFiles, shopReport } from './shop.js';

afterEach(() => vi.unstubAllEnvs());

function prepare(report, files = shopFiles()) {
  const repo = makeRepo(files, { commit: true });
  const folder = makeRepo({ 'run.json': JSON.stringify(report) }, { git: false });
  const given = { report: join(folder.root, 'run.json'), root: repo.root, name: 'shop' };
  const stored = () => gunzipSync(readFileSync(join(folder.root, 'bench/reports/shop.json.gz'))).toString();
  return { repo, given, stored, manifest: join(folder.root, 'bench/bench.json') };
}

test("stores a package's report without source, local paths or credentials, and it still finds that package", async () => {
  const projectRoot = '/home/alice/mono/packages/b';
  const report = shopReport(undefined, { projectRoot });
  for (const file of Object.values(report.files)) {
    file.source = 'SECRET source';
    for (const mutant of file.mutants) Object.assign(mutant, { replacement: 'SECRET - 1', statusReason: 'SECRET' });
  }
  report.files['/home/alice/generated.js'] = { mutants: [] };
  report.testFiles['src/part0.test.js'].tests.push({ id: '99', name: `loads ${projectRoot}/data.json` });
  const { repo, given, stored, manifest } = prepare(report, {
    ...shopFiles('packages/a/'),
    ...shopFiles('packages/b/'),
  });
  repo.git('remote', 'add', 'origin', 'https://alice:token@git.invalid/mono.git');
  vi.stubEnv('USELESS_CORPUS', dirname(repo.root));

  const added = await addCase(manifest, { ...given, root: join(repo.root, 'packages/b'), note: 'all of src' });
  expect(added).toMatchObject({ coveringTests: 6, matchedTests: 6, warnings: [] });
  expect(JSON.parse(readFileSync(manifest, 'utf8')).cases).toEqual([
    {
      name: 'shop',
      root: basename(repo.root),
      mutation: 'reports/shop.json.gz',
      url: 'https://git.invalid/mono.git',
      commit: repo.git('rev-parse', 'HEAD'),
      note: 'all of src',
    },
  ]);
  expect(stored()).not.toMatch(/SECRET|alice/);
  expect(Object.keys(JSON.parse(stored()).testFiles)[0]).toBe('packages/b/src/part0.test.js');
  expect(await runBench(manifest)).toMatchObject([{ files: 12, filesWithOwn: 6, unit: 1 }]);
  await expect(addCase(manifest, given)).rejects.toThrow('already has a case shop');
});

test('a sample is stored as one', async () => {
  const sample = { covered: 900, filtered: false };
  const { given, stored, manifest } = prepare(shopReport(undefined, { sample }));
  await addCase(manifest, given);
  expect(JSON.parse(stored()).sample).toEqual(sample);
});

test('does not replace the report that it is given', async () => {
  const { given, stored, manifest } = prepare(shopReport());
  await addCase(manifest, given);
  rmSync(manifest);
  const [before, report] = [stored(), join(dirname(manifest), 'reports/shop.json.gz')];
  await expect(addCase(manifest, { ...given, report })).rejects.toThrow('it is an input of this run');
  expect(stored()).toBe(before);
});

test('warns of edits that the pinned commit lacks, and keeps no origin that is a folder', async () => {
  const { repo, given, manifest } = prepare(shopReport());
  repo.git('remote', 'add', 'origin', '/home/alice/shop');
  repo.write({ 'src/part0.js': 'export const part0 = (n) => n;' });
  const { entry, warnings } = await addCase(manifest, given);
  expect(entry).toMatchObject({ root: `../../${basename(repo.root)}`, url: undefined });
  expect(warnings).toEqual([expect.stringContaining('local edits (1 file)')]);
});

test.each([
  ['made with bail on', shopReport(undefined, { config: { disableBail: false } }), shopFiles(), 'bail on'],
  ['of another repository', shopReport(), { 'a.test.js': "test('a', () => {});" }, 'matches no scanned test'],
])('refuses a report %s, and writes nothing', async (_, report, files, message) => {
  const { given, manifest } = prepare(report, files);
  await expect(addCase(manifest, given)).rejects.toThrow(message);
  expect(existsSync(dirname(manifest))).toBe(false);
});
