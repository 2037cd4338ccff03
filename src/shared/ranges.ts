/** Ranges of text, and finding what lies at a place without reading a file's whole list, which for each test of a large file is quadratic. */

export interface Range {
  start: number;
  end: number;
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

type Placed = Range | { node: Range };

interface Entry extends Range {
  /** Not the item itself: a minor collection keeps all that a WeakMap's values lead to, which would be a whole tree. */
  position: number;
  /** The index of the nearest earlier entry that ends later, or -1. */
  longer: number;
}

const indexes = new WeakMap<object, Entry[]>();

/** The items that overlap or border on `range`, by their start. A list must not change once it has been searched. */
export function touching<Item extends Placed>(items: readonly Item[], { start, end }: Range): Item[] {
  if (items.length === 0) return [];
  if (!indexes.has(items)) indexes.set(items, indexOf(items));
  const entries = indexes.get(items) as Entry[];
  const found: Item[] = [];
  let at = firstFrom(entries, end + 1) - 1;
  while (at >= 0) {
    const entry = entries[at] as Entry;
    if (entry.end >= start) found.push(items[entry.position] as Item);
    at = entry.end >= start ? at - 1 : entry.longer;
  }
  return found.reverse();
}

/** The index of the first item of a sorted list that starts at `offset` or later. */
export function firstFrom(items: readonly Pick<Range, 'start'>[], offset: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((items[middle] as Range).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function indexOf(items: readonly Placed[]): Entry[] {
  const entries = items.map((item, position) => {
    const { start, end } = 'start' in item ? item : item.node;
    return { start, end, position, longer: -1 };
  });
  entries.sort((a, b) => a.start - b.start);
  for (const [index, entry] of entries.entries()) {
    let longer = index - 1;
    while (longer >= 0 && (entries[longer] as Range).end <= entry.end) longer = (entries[longer] as Entry).longer;
    entry.longer = longer;
  }
  return entries;
}
