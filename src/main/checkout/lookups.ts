/**
 * What an analysis asked of the disk beyond the files that git lists: an ignored tsconfig, the one in `node_modules`
 * that it extends, a generated module. Asking the same again shows whether stored rows still hold.
 */
import { hash } from 'node:crypto';
import type { Lookup } from '../../shared/records.js';
import type { Checkout } from './checkout.js';

/** Answers by the JSON of their lookups. */
export type Answers = Map<string, string>;

const noted = new WeakMap<Checkout, Answers>();

export function keyOf({ kind, file, specifier }: Lookup): string {
  return JSON.stringify([kind, file, specifier]);
}

export function noteLookup(checkout: Checkout, lookup: Lookup, answer: string): void {
  noted.set(checkout, answersOf(checkout).set(keyOf(lookup), answer));
}

export function answersOf(checkout: Checkout): Answers {
  return noted.get(checkout) ?? new Map();
}

export function lookupsIn(answers: Answers): Lookup[] {
  return [...answers.keys()].map((key) => {
    const [kind, file, specifier] = JSON.parse(key);
    return { kind, file, specifier };
  });
}

export function digestOf(answers: Answers): string {
  return hash('sha256', JSON.stringify([...answers].sort(([a], [b]) => (a < b ? -1 : 1))));
}
