import { hash } from 'node:crypto';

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
