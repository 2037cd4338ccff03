/** Reads bench.json. */

import { existsSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { besideManifest, REPO, readManifestFile } from '../corpus/manifest.js';

export const DEFAULT_MANIFEST = 'bench/bench.json';

const WHAT = 'benchmark manifest';

const text = z.string().trim().min(1);

export const CASE = z.looseObject({
  name: REPO.shape.name,
  root: text,
  mutation: text,
  url: REPO.shape.url,
  commit: REPO.shape.commit,
  note: z.string().nullish(),
  reads: text.nullish(),
  proof: text.nullish(),
});

export type Case = z.infer<typeof CASE>;

export interface Manifest {
  path: string;
  cases: Case[];
  /** Unknown top-level keys, preserved when a case is added. */
  others?: Record<string, unknown>;
}

export function readManifest(path: string): Manifest {
  if (!existsSync(path)) {
    throw new InputError(
      `there is no ${WHAT} at ${path}. The benchmark comes with a git checkout of useless, not with the package: ` +
        'run it there, name a manifest with --manifest, or start your own with useless bench --add.',
    );
  }
  const { cases, ...others } = readManifestFile(path, WHAT, z.looseObject({ cases: z.array(CASE) }));
  const repeated = cases.find(({ name }, index) => cases.findIndex((other) => other.name === name) < index);
  if (repeated) throw new InputError(`the ${WHAT} ${path} names "${repeated.name}" twice. Rename one.`);
  return { path, cases, others };
}

/** Resolves a path relative to the manifest's folder. */
export function beside(manifest: Manifest, path: string): string {
  return besideManifest(manifest.path, path);
}

/** The manifest and the files that it names. */
export function inputsOf(manifest: Manifest): string[] {
  const named = manifest.cases.flatMap(({ mutation, reads, proof }) => [mutation, reads ?? [], proof ?? []].flat());
  return [manifest.path, ...named.map((path) => beside(manifest, path))];
}
