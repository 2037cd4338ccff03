/** What a JavaScript package and the workspace around it say about themselves. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Checkout } from '../../../checkout/checkout.js';
import { readJsonInput } from '../../../system/read-input.js';

const names = z.record(z.string(), z.unknown()).optional();

const ranges = z.record(z.string(), z.string()).optional().catch(undefined);

const manifestSchema = z.object({
  version: z.string().optional(),
  packageManager: z.string().optional(),
  workspaces: z.unknown().optional(),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  peerDependencies: ranges,
  engines: ranges,
});

type PackageJson = z.infer<typeof manifestSchema>;

export interface Installed extends Pick<PackageJson, 'peerDependencies' | 'engines'> {
  /** A real path. */
  folder: string;
  version: string | undefined;
}

/** Empty when the folder has no package.json. */
export function readPackageJson(folder: string): PackageJson {
  const path = join(folder, 'package.json');
  return existsSync(path) ? readJsonInput(path, 'package manifest', manifestSchema) : {};
}

/** The root, then each folder above it as far as the top of the repository. */
export function foldersUp({ root, top }: Pick<Checkout, 'root' | 'top'>): string[] {
  return root === top || root === dirname(root) ? [root] : [root, ...foldersUp({ root: dirname(root), top })];
}

/** Looks only inside the repository, since nothing above it is found from the copy. */
export function findInstalled(checkout: Checkout, name: string): Installed | null {
  const places = foldersUp(checkout).map((folder) => join(folder, 'node_modules', name));
  const folder = places.find((place) => existsSync(join(place, 'package.json')));
  if (!folder) return null;
  const { version, peerDependencies, engines } = readPackageJson(folder);
  return { folder: realpathSync(folder), version, peerDependencies, engines };
}

/** The dependencies of a folder's package, with their ranges. */
export function declaredIn(folder: string): Record<string, unknown> {
  const { dependencies, devDependencies } = readPackageJson(folder);
  return { ...dependencies, ...devDependencies };
}
