/** Wording that the terminal and the HTML page share. The page bundles this file, so it imports nothing from Node. */
import type { Language } from '../../shared/facts.js';

export const MAY_BE_MORE = 'Some input could not be read, so there may be more.';
export const OUTSIDE_TESTS = 'Outside every test';

/** `file` or `files`, `repository` or `repositories`. */
export function nounFor(count: number, noun: string): string {
  return count === 1 ? noun : `${noun.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${count} ${nounFor(count, noun)}`;
}

export function repositories(count: number): string {
  return counted(count, 'repository');
}

/** `a, b, c and 4 more`. */
export function someOf(names: string[], max = 5): string {
  return names.slice(0, max).join(', ') + (names.length > max ? ` and ${names.length - max} more` : '');
}

/** A whole percentage; 0 of nothing is 0. */
export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((100 * part) / whole);
}

export const LANGUAGE_NAMES: Record<Language, string> = {
  javascript: 'js/ts',
  python: 'python',
  csharp: 'csharp',
  swift: 'swift',
};
