import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Weighting } from '../../shared/rows.js';
import { pathBelow } from '../system/paths.js';
import { type Checkout, hasOwnFile, type Place } from './checkout.js';

const CONFIG_NAME = 'useless.config.json';

export interface Config {
  /** Pathspecs that exclude, ready to join those of `--pattern`. */
  exclusions: string[];
  assertionNames?: string[];
  weights?: Weighting;
}

/** The file that was named, or else the root's, or else that of the top level. They are never merged. */
export async function loadConfig(place: Place, named?: string): Promise<Config> {
  const usual = [place.root, place.top].map((folder) => join(folder, CONFIG_NAME));
  const path = named ?? usual.find((candidate) => hasOwnFile(place, candidate));
  if (path === undefined) return { exclusions: [] };
  // Imported lazily: zod is slow to load.
  const { readConfigFile } = await import('./config-file.js');
  const { exclude = [], ...settings } = readConfigFile(path);
  const isAboveRoot = place.prefix !== '' && realpathSync.native(dirname(path)) === place.top;
  return { ...settings, exclusions: exclude.map((pathspec) => asExclusion(pathspec, isAboveRoot)) };
}

export interface SnapshotConfig extends Config {
  /** From the top level; null if there is no file, or it lies outside the repository. */
  path: string | null;
  /** The entries as they are written, in the order of `exclusions`. */
  exclude: string[];
}

/** Like {@link loadConfig}, for a checkout that may show the index or an earlier commit. */
export async function configOfSnapshot(checkout: Checkout, named?: string): Promise<SnapshotConfig> {
  const { top, prefix, files, overlay } = checkout;
  const usual = [prefix + CONFIG_NAME, CONFIG_NAME].find((path) => files.has(path)) ?? null;
  const path = named === undefined ? usual : existsSync(named) ? pathBelow(top, realpathSync.native(named)) : null;
  const file = named ?? (path && join(top, path));
  if (!file) return { path: null, exclude: [], exclusions: [] };
  const stored = path === null ? undefined : overlay?.get(path);
  // It throws for a file that leads out of the repository.
  if (!stored && named === undefined) hasOwnFile(checkout, file);
  const { readConfigFile } = await import('./config-file.js');
  const { exclude = [], ...settings } = readConfigFile(file, stored && new TextDecoder().decode(stored));
  const isAboveRoot = prefix !== '' && path !== null && !path.includes('/');
  return { ...settings, path, exclude, exclusions: exclude.map((pathspec) => asExclusion(pathspec, isAboveRoot)) };
}

/** Adds to whatever magic the pathspec has. `fromTop` keeps its meaning under a narrowed root. */
function asExclusion(pathspec: string, fromTop: boolean): string {
  const [, long, short = '', path] = /^(?::\(([^)]*)\)|:([!^/]*):?)?(.*)$/s.exec(pathspec) ?? [];
  const magic = ['exclude', long, (fromTop || short.includes('/')) && 'top'];
  return `:(${magic.filter(Boolean).join(',')})${path}`;
}
