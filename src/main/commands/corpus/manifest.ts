/** Reads corpus.json and selects from it. Names are validated as folder names, and URLs as arguments for git. */

import { hash } from 'node:crypto';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { hasClearHost } from '../../../shared/clone-url.js';
import { InputError } from '../../../shared/errors.js';
import { readJsonInput } from '../../system/read-input.js';

export interface Entry {
  name: string;
  /** Absolute: where the checkout is, or where it is to be cloned. */
  root: string;
  /** May contain credentials. */
  url?: string;
  /** In lower case, and perhaps abbreviated. */
  commit?: string;
}

/**
 * A folder name that is valid on every system. Windows drops a trailing dot or space, and useless reserves leading
 * dots.
 */
const NAME = /^(?![-. ])[^\p{Cc}/\\:*?"<>|]{1,100}(?<![. ])$/u;
/** A host or user that starts with a dash would become an option of ssh. */
const REMOTE_URL = /^(?:(?:https?|ssh|git):\/\/(?![^/]*@-)[\w[]|file:\/\/|(?:\w[\w.-]*@)?\w[\w.-]+:(?![-:]|\/\/))/i;

const isLocal = (url: string) => isAbsolute(url) || /^\.\.?[\\/]/.test(url);

const text = z.string().trim().min(1);

/** Unknown keys are allowed as notes, but ignoring one of these would silently scan the wrong commit. */
const MEANT_AS_COMMIT = /^(com+it.*|ref|rev|revision|sha|hash|pin|tag|branch)$/i;

export const REPO = z
  .looseObject({
    name: text.regex(NAME, 'a name must suit a folder: no slash or colon, and no dot or dash first, as in owner+repo'),
    url: text
      .refine((url) => !/\p{Cc}/u.test(url) && (REMOTE_URL.test(url) || isLocal(url)), {
        error: 'a url starts with https://, http://, ssh://, git://, file://, user@host:, / or ./',
      })
      .refine(hasClearHost, 'the host of this url is unclear. Percent-encode each / ? # and @ in its password or path')
      .nullish(),
    path: text.refine((path) => !/^\w{2,}:\/\//.test(path), 'a url goes under the key "url"').nullish(),
    commit: text.regex(/^[0-9a-f]{7,64}$/i, 'a commit is a hash of 7 to 64 hexadecimal digits').nullish(),
  })
  .refine(({ url, path }) => !url !== !path, 'give either a url or a path')
  .refine(
    (repo) => repo.commit !== undefined || !Object.keys(repo).some((key) => MEANT_AS_COMMIT.test(key)),
    'a repository is pinned by the key "commit", with a hash',
  );

/** A `path` is relative to the manifest's folder. A `url` is cloned into `dir`, under the repository's name. */
export function readManifest(manifest: string, dir: string): Entry[] {
  const { repos } = readManifestFile(manifest, 'manifest', z.object({ repos: z.array(REPO) }));
  const seen = new Set<string>();

  return repos.map(({ name, url, path, commit }) => {
    // Many file systems ignore case, and the way an accent is composed.
    const folder = name.normalize().toLowerCase();
    if (seen.has(folder)) throw new InputError(`the manifest ${manifest} names "${name}" twice. Rename one.`);
    seen.add(folder);
    const pinned = { name, commit: commit?.toLowerCase() };
    if (!url) return { ...pinned, root: besideManifest(manifest, path as string) };
    return { ...pinned, root: join(resolve(dir), name), url: cloneUrl(url, manifest) };
  });
}

/** Removes the text that the JSON parser quotes around a syntax error, since it may contain an access token. */
export function readManifestFile<T>(path: string, what: string, schema: z.ZodType<T>): T {
  try {
    return readJsonInput(path, what, schema);
  } catch (error) {
    throw new InputError((error as Error).message.replace(/(?<=is not valid JSON: .*?), (?:\.\.\.)?".*/s, '.'));
  }
}

/** Resolves a path from a manifest, which may use either kind of slash. */
export function besideManifest(manifest: string, path: string): string {
  return resolve(dirname(manifest), path.replaceAll('\\', '/'));
}

/** A URL that is a local path is relative to the manifest's folder. */
export function cloneUrl(url: string, manifest: string): string {
  return isLocal(url) ? pathToFileURL(resolve(dirname(manifest), url)).href : url;
}

/** Where clones are kept, unless a flag says otherwise. */
export function corpusFolder(): string {
  return process.env.USELESS_CORPUS || '.useless-corpus';
}

interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function parseShard(given: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(given)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`--shard needs I/N with I from 1 to N, such as 1/4, got "${given}".`);
}

/** The shard depends only on the name, so that editing the manifest moves no other repository. */
export function inShard(entries: Entry[], { index, count }: Shard): Entry[] {
  return entries.filter(({ name }) => hash('sha256', name, 'buffer').readUInt32BE() % count === index - 1);
}

/** Each item of `only` is a name or a comma-separated list of names. An empty `only` selects everything. */
export function named<Item extends { name: string }>(entries: Item[], only: string[] = []): Item[] {
  if (only.length === 0) return entries;
  const known = new Set(entries.map(({ name }) => name));
  const wanted = only.flatMap((given) => (known.has(given) ? given : given.split(',').map((name) => name.trim())));
  const unknown = wanted.find((name) => !known.has(name));
  if (unknown !== undefined) throw new InputError(`--only: the manifest has no repository "${unknown}".`);
  return entries.filter(({ name }) => wanted.includes(name));
}
