/** Reads bench.json. */
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { readJsonInput } from '../read-input.js';

const WHAT = 'benchmark manifest';

const text = z.string().trim().min(1);

const CASE = z.looseObject({
  name: text,
  root: text,
  mutation: text,
  url: text.nullish(),
  commit: text.regex(/^[0-9a-f]{7,64}$/i, 'a commit is a hash of 7 to 64 hexadecimal digits').nullish(),
  note: z.string().nullish(),
  reads: text.nullish(),
});

/** As the manifest has it. */
export type Case = z.infer<typeof CASE>;

export interface Manifest {
  path: string;
  cases: Case[];
}

export function readManifest(path: string): Manifest {
  if (!existsSync(path)) {
    throw new InputError(
      `there is no ${WHAT} at ${path}. The benchmark comes with a git checkout of useless, not with the package: ` +
        'run it there, name a manifest with --manifest, or start your own with useless bench --add.',
    );
  }
  const { cases } = readJsonInput(path, WHAT, z.object({ cases: z.array(CASE) }));
  const repeated = cases.find(({ name }, index) => cases.findIndex((other) => other.name === name) < index);
  if (repeated) throw new InputError(`the ${WHAT} ${path} names "${repeated.name}" twice. Rename one.`);
  return { path, cases };
}

/** A path of the manifest, which counts from the manifest's folder. */
export function beside(manifest: Manifest, path: string): string {
  return resolve(dirname(manifest.path), path.replaceAll('\\', '/'));
}

/** Each of `only` is a name, or several with commas between them. None selects all. */
export function named<Item extends { name: string }>(items: Item[], only: string[] = []): Item[] {
  if (only.length === 0) return items;
  const known = items.map(({ name }) => name);
  const wanted = only.flatMap((given) => (known.includes(given) ? given : given.split(',').map((name) => name.trim())));
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new InputError(`--only: there is no case "${unknown}" among ${known.join(', ')}.`);
  return items.filter(({ name }) => wanted.includes(name));
}
