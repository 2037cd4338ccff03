import { stepsOf } from '../matching/qualified-name.js';
import type { ReportedTitle } from '../matching/titles.js';
import type { Dialect } from './attribution.js';

/** The other keys of `testFiles` are class names, or empty. */
export function isPath(key: string): boolean {
  return /[\\/]|\.(?:[cm]?[jt]sx?|cs|fs|vb|swift)$/.test(key);
}

/** The ways to read the name of a test that is listed under `key`. */
export function titleOf(name: string, key: string, dialect: Dialect): ReportedTitle {
  if (dialect === 'javascript') return { fullNames: [name] };
  const steps = stepsOf(name);
  if (steps.length === 1 && !isPath(key)) steps.unshift(...stepsOf(key));
  // A site's full name may leave out the module or namespace, and outer types.
  const tails = steps.map((_, start) => steps.slice(start).join('.'));
  return { fullNames: [name, ...tails], name: steps.at(-1) };
}
