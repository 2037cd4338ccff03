/**
 * An export is a folder of Parquet files and a small index. It is written to a hidden draft folder, and renaming that
 * folder commits it. The files are then moved into place; if that is interrupted, the next run finishes the move.
 */

import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { currentFormat, type Exported, type Store, withStore } from '../../../store/index.js';
import { isSymlink } from '../../checkout/listing.js';
import { clearNames } from '../../pipeline/repo-names.js';
import { onExit } from '../../system/cleanup.js';
import { causeOf, oneLine, readJsonInput } from '../../system/read-input.js';
import { save } from '../../system/write-output.js';
import type { Output } from '../output-guard.js';

const INDEX = 'useless-export.json';
const DRAFT = '.useless-export-draft-';
const COMMITTED = '.useless-export-committed';

const INDEX_SCHEMA = z.object({
  version: z.int().min(1),
  build: z.string(),
  tables: z.array(z.string().regex(/^\w+$/, 'not the name of a table')),
});

export interface Export extends Exported {
  build: string;
}

/** Creates the folder, fails if the export would overwrite unrelated files, and returns the files to be written. */
export async function prepareExport(folder: string): Promise<Output[]> {
  try {
    mkdirSync(folder, { recursive: true });
    finishMoving(folder);
  } catch (error) {
    throw new InputError(`cannot export to ${folder}: ${causeOf(error)}. Give --export a folder.`);
  }
  const tables = await withStore(undefined, (empty) => empty.corpus.tables());
  checkReplaceable(folder, tables);
  return [
    { flag: '--export', path: join(folder, INDEX), kind: 'export-index' },
    ...tables.map((table): Output => ({ flag: '--export', path: join(folder, fileOf(table)), kind: 'parquet' })),
  ];
}

export async function writeExport(store: Store, folder: string, repos: string[]): Promise<void> {
  const discard = () => {
    const drafts = existsSync(folder) ? readdirSync(folder).filter((name) => name.startsWith(DRAFT)) : [];
    for (const name of drafts) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
  };
  const stopWatching = onExit(discard);
  try {
    const draft = mkdtempSync(join(folder, DRAFT));
    const tables = await store.corpus.export(draft, repos);
    await save(join(draft, INDEX), [`${JSON.stringify({ ...currentFormat(), tables })}\n`]);
    checkReplaceable(folder, tables);
    renameSync(draft, join(folder, COMMITTED));
    finishMoving(folder);
  } catch (error) {
    failWith(`cannot export to ${folder}`)(error as Error);
  } finally {
    discard();
    stopWatching();
  }
}

export function readExport(folder: string): Export {
  try {
    finishMoving(folder);
  } catch (error) {
    throw new InputError(
      `cannot merge ${folder}: its export was interrupted, and cannot be finished: ${causeOf(error)}.`,
    );
  }
  const index = readIndex(folder);
  if (!index) {
    throw new InputError(`cannot merge ${folder}: it has no ${INDEX}, so it is no finished useless corpus --export.`);
  }
  const { version } = currentFormat();
  if (index.version > version) {
    throw new InputError(`cannot merge ${folder}: it has format ${index.version}, not ${version}. Update useless.`);
  }
  const missing = index.tables.find((table) => !existsSync(join(folder, fileOf(table))));
  if (missing) throw new InputError(`cannot merge ${folder}: ${fileOf(missing)} is missing. Copy the whole folder.`);
  return { ...index, folder };
}

/** Returns the names of the merged repositories, and a warning for each stored one that was renamed to make room. */
export async function mergeExport(store: Store, exported: Export): Promise<{ repos: string[]; warnings: string[] }> {
  const fail = failWith(`cannot merge ${exported.folder}`);
  const incoming = await store.corpus.reposInExport(exported).catch(fail);
  const warnings = await clearNames(store, incoming);
  return { repos: await store.corpus.merge(exported).catch(fail), warnings };
}

function readIndex(folder: string) {
  return existsSync(join(folder, INDEX)) ? readJsonInput(join(folder, INDEX), 'export', INDEX_SCHEMA) : null;
}

/** Only files listed in an earlier export's index may be overwritten. */
function checkReplaceable(folder: string, tables: string[]): void {
  const ours = readIndex(folder)?.tables ?? [];
  const isTaken = (path: string) => existsSync(path) || isSymlink(path);
  const foreign = tables.find((table) => !ours.includes(table) && isTaken(join(folder, fileOf(table))));
  if (foreign === undefined) return;
  throw new InputError(
    `cannot export to ${folder}: its ${fileOf(foreign)} belongs to no export of useless. Give --export another folder.`,
  );
}

/** The old index is deleted first and the new one moved last, so that no index ever describes a mix of two exports. */
function finishMoving(folder: string): void {
  const committed = join(folder, COMMITTED);
  if (!existsSync(committed)) return;
  const index = readIndex(committed);
  if (index) {
    const dropped = readIndex(folder)?.tables.filter((table) => !index.tables.includes(table)) ?? [];
    for (const file of [...dropped.map(fileOf), INDEX]) rmSync(join(folder, file), { force: true });
    const waiting = index.tables.map(fileOf).filter((file) => existsSync(join(committed, file)));
    for (const file of [...waiting, INDEX]) renameSync(join(committed, file), join(folder, file));
  }
  rmdirSync(committed);
}

function fileOf(table: string): string {
  return `${table}.parquet`;
}

function failWith(what: string) {
  return (error: Error): never => {
    if (error instanceof InputError) throw error;
    throw new InputError(`${what}: ${oneLine(causeOf(error).replace(/\n.*/s, ''))}.`);
  };
}
