/** An export is a folder of Parquet files and a small index. The index is written last, so it vouches for the rest. */
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { exportRepos } from '../../store/corpus/parquet.js';
import { currentFormat } from '../../store/format.js';
import type { Store } from '../../store/store.js';
import { causeOf, oneLine, readJsonInput } from '../read-input.js';
import { checkWritable, save } from '../report/output.js';

const INDEX = 'useless-export.json';

const INDEX_SCHEMA = z.object({ version: z.number(), build: z.string(), tables: z.array(z.string()) });

export type Export = z.infer<typeof INDEX_SCHEMA> & { folder: string };

/** Fails now if the export would fail after the scan. */
export async function prepareExport(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new InputError(`cannot export to ${folder}: ${causeOf(error)}. Give --export a folder.`);
  });
  await checkWritable(join(folder, INDEX));
}

export async function writeExport(store: Store, folder: string, repos: string[]): Promise<void> {
  await rm(join(folder, INDEX), { force: true });
  const tables = await store
    .judged((database) => exportRepos(database, folder, repos))
    .catch(refuse(`cannot export to ${folder}`));
  await save(join(folder, INDEX), [`${JSON.stringify({ ...currentFormat(), tables })}\n`]);
}

export function readExport(folder: string): Export {
  if (!existsSync(join(folder, INDEX))) {
    throw new InputError(`cannot merge ${folder}: it has no ${INDEX}, so it is no finished useless corpus --export.`);
  }
  const index = readJsonInput(join(folder, INDEX), 'export', INDEX_SCHEMA);
  const { version } = currentFormat();
  if (index.version !== version) {
    const next = index.version > version ? 'Update useless' : 'Export it again';
    throw new InputError(`cannot merge ${folder}: it has format ${index.version}, not ${version}. ${next}.`);
  }
  const missing = index.tables.find((table) => !existsSync(join(folder, `${table}.parquet`)));
  if (missing) throw new InputError(`cannot merge ${folder}: ${missing}.parquet is missing. Copy the whole folder.`);
  return { ...index, folder };
}

/** Gives the names of the repositories that came in. */
export function mergeExport(store: Store, { folder, tables }: Export): Promise<string[]> {
  return store.merge(folder, tables).catch(refuse(`cannot merge ${folder}`));
}

function refuse(what: string) {
  return ({ message }: Error): never => {
    throw new InputError(`${what}: ${oneLine(message.replace(/\n.*/s, ''))}.`);
  };
}
