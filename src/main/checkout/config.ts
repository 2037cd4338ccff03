import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Weighting } from '../../shared/rows.js';
import { hasOwnFile, type Place } from './checkout.js';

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

/** Adds to whatever magic the pathspec has. `fromTop` keeps its meaning under a narrowed root. */
function asExclusion(pathspec: string, fromTop: boolean): string {
  const [, long, short = '', path] = /^(?::\(([^)]*)\)|:([!^/]*):?)?(.*)$/s.exec(pathspec) ?? [];
  const magic = ['exclude', long, (fromTop || short.includes('/')) && 'top'];
  return `:(${magic.filter(Boolean).join(',')})${path}`;
}
