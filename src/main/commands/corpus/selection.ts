import { hash } from 'node:crypto';
import { InputError } from '../../../shared/errors.js';
import type { Entry } from './manifest.js';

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

/** A name alone decides its shard, so that editing the manifest moves no other repository. */
export function inShard(entries: Entry[], { index, count }: Shard): Entry[] {
  return entries.filter(({ name }) => hash('sha256', name, 'buffer').readUInt32BE() % count === index - 1);
}

/** Each of `only` is a name, or several with commas between them. None selects all. */
export function named<Item extends { name: string }>(entries: Item[], only: string[] = []): Item[] {
  if (only.length === 0) return entries;
  const known = new Set(entries.map(({ name }) => name));
  const wanted = only.flatMap((given) => (known.has(given) ? given : given.split(',').map((name) => name.trim())));
  const unknown = wanted.find((name) => !known.has(name));
  if (unknown !== undefined) throw new InputError(`--only: the manifest has no repository "${unknown}".`);
  return entries.filter(({ name }) => wanted.includes(name));
}
