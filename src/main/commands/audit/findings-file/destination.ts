/** Chooses the folder where review tools look for findings files. A file written anywhere else would never be read. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { InputError } from '../../../../shared/errors.js';
import { hasOwnFile, nearestRepository, type Place } from '../../../checkout/checkout.js';
import { pathBelow } from '../../../system/paths.js';
import { checkInput, oneLine, readInput } from '../../../system/read-input.js';

const TOPIC_DOCS = '.claude/topic-docs.yaml';
const DEFAULT_MEMORY_ROOT = '.work';

export interface Destination {
  folder: string;
  /** The folder that needs a `.gitignore` of `*`. Null outside a checkout. */
  memoryRoot: string | null;
  /** Which step ("rung") of the review tools' lookup order chose this folder, and why. */
  reason: string;
}

export function findDestination(place: Place, branch: string, declared?: string): Destination {
  if (declared !== undefined) return declaredDestination(declared);
  const settings = join(place.top, TOPIC_DOCS);
  const hasSettings = hasOwnFile(place, settings);
  const given = hasSettings ? readMemoryRoot(settings) : DEFAULT_MEMORY_ROOT;
  const memoryRoot = realPathOf(resolve(place.top, given));
  const slug = branch.toLowerCase().replace(/[^a-z0-9._-]/gu, '-');
  const folder = realPathOf(join(memoryRoot, 'reviews', slug));
  // The repository's settings are untrusted, so the folder must lie inside the repository.
  const fault =
    whyUnusable(memoryRoot, place.top) ?? (pathBelow(memoryRoot, folder) ? null : 'holds a link that leads out');
  if (fault) {
    const source = hasSettings ? ` of ${TOPIC_DOCS}` : '';
    throw new InputError(`no findings file was written: the memory root "${given}"${source} ${fault}.`);
  }
  const reason = hasSettings
    ? `rung 1: ${TOPIC_DOCS}`
    : 'rung 5: assumed; if CLAUDE.md or .claude/rules declares another folder, give it with --findings-dir';
  return { folder, memoryRoot, reason };
}

function declaredDestination(declared: string): Destination {
  const folder = realPathOf(resolve(declared));
  const reason = 'rung 2: --findings-dir';
  const pluginData = process.env.CLAUDE_PLUGIN_DATA;
  // The only location outside a checkout that review tools read.
  if (pluginData && pathBelow(realPathOf(resolve(pluginData, 'topic-docs')), folder)) {
    return { folder, memoryRoot: null, reason };
  }
  const top = nearestRepository(folder);
  const fault = top === null ? 'is in no git checkout' : whyUnusable(folder, top);
  if (fault) throw new InputError(`no findings file was written: --findings-dir ${declared} ${fault}.`);
  return { folder, memoryRoot: folder, reason };
}

function whyUnusable(memoryRoot: string, top: string): string | null {
  const way = pathBelow(top, memoryRoot);
  if (way === null) return 'lies outside the repository';
  if (way === '' || existsSync(join(memoryRoot, '.git')))
    return 'is the root of a repository, which cannot ignore itself';
  return /(^|\/)\.git(\/|$)/i.test(way) ? "is inside git's own folder" : null;
}

function readMemoryRoot(path: string): string {
  const what = 'settings file';
  const text = readInput(path, what);
  let value: unknown;
  try {
    value = parse(text, { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    throw new InputError(`the ${what} ${path} is not valid YAML: ${oneLine((error as Error).message)}.`);
  }
  const { memory_dir } = checkInput(value || {}, path, what, z.object({ memory_dir: z.string().optional() }));
  return memory_dir?.trim() ?? DEFAULT_MEMORY_ROOT;
}

/** The real path of something that need not exist yet. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
