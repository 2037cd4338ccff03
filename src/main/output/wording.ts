/** Counts and shares in words. */
import type { Language } from '../../shared/facts.js';

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function repositories(count: number): string {
  return `${count} ${count === 1 ? 'repository' : 'repositories'}`;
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
