import { cpSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergeExport, prepareExport, readExport, writeExport } from '../../../../src/main/commands/corpus/export.js';
import { file, repo } from '../../../store/builders.js';
import { filesIn, scratch, select, withStore } from './support.js';

function exportOf(folder, name, before = async (_) => {}) {
  return withStore(undefined, async (store) => {
    await store.load(repo([file(name)], name));
    await before(store);
    await writeExport(store, folder, [name]);
  });
}

function merged(folder) {
  return withStore(undefined, async (store) => {
    await mergeExport(store, readExport(folder));
    return select(store, 'select repo, file from repos join files using (repo) join verdicts using (repo, file)');
  });
}

test('an export replaces an earlier one, and leaves other files alone', async () => {
  const others = { 'README.md': 'ours', 'sales.parquet': 'PAR1', 'tmp_files.parquet': 'PAR1' };
  const folder = scratch(others);
  await exportOf(folder, 'old', (store) => select(store, 'create table extra (repo text)'));
  await prepareExport(folder);
  await exportOf(folder, 'new');
  expect(await merged(folder)).toEqual([{ repo: 'new', file: 'new' }]);
  expect(filesIn(folder)).toMatchObject(others);
  expect(readdirSync(folder).filter((name) => /^\.|extra/.test(name))).toEqual([]);
});

test.each([
  ['files.parquet', 'PAR1', 'belongs to no export'],
  ['useless-export.json', '{ "mine": true }', 'is malformed'],
])("someone else's %s is not replaced", async (name, text, message) => {
  const folder = scratch({ [name]: text });
  await expect(prepareExport(folder)).rejects.toThrow(message);
  await expect(exportOf(folder, 'new')).rejects.toThrow(message);
  expect(filesIn(folder)).toEqual({ [name]: text });
});

test('an export that fails midway leaves the earlier one as it was', async () => {
  const folder = scratch();
  await exportOf(folder, 'old');
  const before = filesIn(folder);
  const unexportable = (store) => select(store, 'create table "the last" (repo text)');
  await expect(exportOf(folder, 'new', unexportable)).rejects.toThrow('cannot export to');
  expect(filesIn(folder)).toEqual(before);
});

test('an export that was killed as its files moved into place is merged whole', async () => {
  const [folder, next] = [scratch(), scratch()];
  await exportOf(folder, 'old');
  await exportOf(next, 'new');
  renameSync(join(next, 'files.parquet'), join(folder, 'files.parquet'));
  rmSync(join(folder, 'useless-export.json'));
  cpSync(next, join(folder, '.useless-export-committed'), { recursive: true });
  expect(await merged(folder)).toEqual([{ repo: 'new', file: 'new' }]);
});
