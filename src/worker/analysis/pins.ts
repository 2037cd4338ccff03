import type { Pin } from '../../shared/facts.js';

const DIGEST = /(?<![\w-])(?:[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128})(?![\w-])|\bsha(?:256|384|512)-[\w+/]{40,}/i;
// Upper case only: "select one from the list" is prose.
const SQL =
  /^\W{0,12}(?:SELECT\b[^;]{0,400}?FROM\b|INSERT\b.{1,20}INTO\b|UPDATE\b[^;]{1,80}SET\b|DELETE\b.{1,4}FROM\b|(?:CREATE|ALTER|DROP)\b.{1,12}(?:TABLE|INDEX)\b|(?:WHERE|ORDER BY|GROUP BY|(?:LEFT |INNER )?JOIN|ON CONFLICT)\s+\S)/;

/** What a string literal in an expected value is a copy of, if anything. */
export function pinOfString(text: string): Pin | undefined {
  if (SQL.test(text)) return 'sql';
  // A real digest mixes digits and letters; a run of zeros is a placeholder.
  const digest = text.length < 200 && DIGEST.exec(text)?.[0];
  return digest && /\d/.test(digest) && /[a-f]/i.test(digest) ? 'digest' : undefined;
}

/** None and one are behaviour; a larger number is usually the size of some fixture. */
export function pinOfSize(size = 0): Pin | undefined {
  return size >= 2 ? 'count' : undefined;
}
