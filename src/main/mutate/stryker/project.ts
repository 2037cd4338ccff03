/** What a JavaScript package and the workspace around it say about themselves. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Checkout } from '../../checkout/checkout.js';
import { readJsonInput } from '../../read-input.js';

const names = z.record(z.string(), z.unknown()).optional();

const manifestSchema = z.object({
  version: z.string().optional(),
  packageManager: z.string().optional(),
  workspaces: z.unknown().optional(),
  scripts: names,
  dependencies: names,
  devDependencies: names,
});

type PackageJson = z.infer<typeof manifestSchema>;

export interface Installed {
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
  return folder ? { folder: realpathSync(folder), version: readPackageJson(folder).version } : null;
}
