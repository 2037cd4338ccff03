/** What the Swift loop and the Stryker plugin share: sampling mutants and reporting progress. */
import { hash } from 'node:crypto';
import { timeLeft } from '../../output/print.js';

/**
 * A uniform sample of at most `max` items, in their original order. Items are ranked by a hash of the seed and their
 * key, so a larger sample contains every smaller one, and editing one file does not reorder the others.
 */
export function sample<Item>(items: Item[], max: number, seed: number, keyOf: (item: Item) => string): Item[] {
  const ranked = items.map((item, index) => ({
    index,
    rank: hash('sha256', `${seed}:${keyOf(item)}`, 'buffer').readUIntBE(0, 6),
  }));
  ranked.sort((a, b) => a.rank - b.rank);
  const sampled = new Set(ranked.slice(0, max).map(({ index }) => index));
  return items.filter((_, index) => sampled.has(index));
}

/** Returns a formatter for the progress line. Call it just before the first mutant runs, since it starts the clock. */
export function mutantProgress(total: number, doneBefore = 0, now = Date.now): (done: number) => string {
  const start = now();
  return (done) => {
    const status = `${done} of ${total} mutants tested`;
    if (done <= doneBefore || done >= total) return status;
    const msEach = (now() - start) / (done - doneBefore);
    return `${status}, ${timeLeft(msEach * (total - done))}`;
  };
}
