/** What the Swift loop and the Stryker plugin share: sampling mutants and reporting progress. */
import { hash } from 'node:crypto';
import { timeLeft } from '../../output/print.js';

/**
 * A uniform sample of at most `max` items, in their given order. Each item draws its lot from the seed and its own
 * key, so a larger sample holds every smaller one, and an edit to one file leaves the lots of the others alone.
 */
export function sample<Item>(items: Item[], max: number, seed: number, keyOf: (item: Item) => string): Item[] {
  const lots = items.map((item, index) => ({
    index,
    lot: hash('sha256', `${seed}:${keyOf(item)}`, 'buffer').readUIntBE(0, 6),
  }));
  lots.sort((a, b) => a.lot - b.lot);
  const drawn = new Set(lots.slice(0, max).map(({ index }) => index));
  return items.filter((_, index) => drawn.has(index));
}

/** Words the progress of the mutants. Call it when the first is about to run, with those an earlier run finished. */
export function mutantProgress(total: number, doneBefore = 0, now = Date.now): (done: number) => string {
  const start = now();
  return (done) => {
    const status = `${done} of ${total} mutants tested`;
    if (done <= doneBefore || done >= total) return status;
    const msEach = (now() - start) / (done - doneBefore);
    return `${status}, ${timeLeft(msEach * (total - done))}`;
  };
}
