/** Narrows many items to the few that a text can fit, so that matching n titles to n tests is not n² comparisons. */
import { groupBy } from '../../../shared/collections.js';

/** Long enough to be rare, and short enough for most of the fixed text in a title. */
const KEY_LENGTH = 6;

/**
 * `partsOf` returns strings that any matching text must contain. Each item is indexed by its rarest substring of those.
 * A lookup returns the items whose substring occurs in the text, in their original order.
 */
export function indexByText<Item>(items: Item[], partsOf: (item: Item) => string[]): (text: string) => Item[] {
  const keysOf = items.map((item) => new Set(partsOf(item).flatMap((part) => piecesOf(part, KEY_LENGTH))));
  const counts = new Map<string, number>();
  for (const keys of keysOf) for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  const cost = (key: string) => (counts.get(key) ?? items.length + 1) - key.length / (KEY_LENGTH + 1);
  const rarest = (index: number) => [...(keysOf[index] ?? [])].reduce((a, b) => (cost(b) < cost(a) ? b : a), '');
  const byKey = groupBy(items.keys(), rarest);
  const lengths = [...new Set([...byKey.keys()].map(({ length }) => length))];

  return (text) => {
    const keys = new Set(lengths.flatMap((length) => (length === 0 ? '' : piecesOf(text, length))));
    const found = [...keys].flatMap((key) => byKey.get(key) ?? []);
    return found.sort((a, b) => a - b).map((index) => items[index] as Item);
  };
}

/** Every run of `length` characters, or the whole text if it is shorter. */
function piecesOf(text: string, length: number): string[] {
  if (text.length <= length) return text === '' ? [] : [text];
  return Array.from({ length: text.length - length + 1 }, (_, start) => text.slice(start, start + length));
}

const PATTERN_TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\{[\d,]+\}|./gsu;

/** The runs of text that every match of a regular expression contains. */
export function fixedPartsOf(pattern: string): string[] {
  const runs: string[][] = [[]];
  let depth = 0;
  for (const [token] of pattern.matchAll(PATTERN_TOKEN)) {
    if (token === '|' && depth === 0) return [];
    if (token === '(') depth++;
    const isText = depth === 0 && /^(?:\\\W|[^\\.^$*+?[{])$/u.test(token);
    if (token === ')') depth--;
    if (isText) runs.at(-1)?.push(token.replace(/^\\/, ''));
    else {
      // The character before a quantifier is optional.
      if (/^[*?{]/.test(token)) runs.at(-1)?.pop();
      runs.push([]);
    }
  }
  return runs.map((run) => run.join('')).filter(Boolean);
}
