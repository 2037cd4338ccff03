/** What `strength` needs of assertions and tests, read from their text so that every language shares it. */
import type { Block, Observation, Pin } from '../../shared/facts.js';
import { hashText } from './line-hashes.js';

/** An expected value that is computed elsewhere counts as a short one, however long its name. */
const COMPUTED_SIZE = 8;
const SPELLED_OUT = /^(?:[-\d[{(/'"`#]|[a-z@$]{1,2}['"]|new\b)/;
const NOTHING = /^(?:null|undefined|None|nil|[Ff]alse|''|""|\[\]|\{\})$/;
/** Zero is an answer like any other, unless it is a size. */
const SIZE = /length|size|count|^len\(/i;

interface Observed {
  subject: string;
  /** Empty when nothing is compared with. */
  expected: string;
  negated: boolean;
  /** The matcher alone expects nothing, as `toBeNull` does. */
  expectsNothing?: boolean;
  /** Checks only that a value is there or has a type. */
  weak?: boolean;
  /** By default, whether the subject is written as a call. */
  direct?: boolean;
}

export function observationOf(observed: Observed): Observation {
  const { subject, expected, negated, expectsNothing, weak, direct } = observed;
  const value = expected.replace(/\s+/g, '');
  const isNothing = expectsNothing || NOTHING.test(value) || (value === '0' && SIZE.test(subject));
  const absence = negated !== isNothing;
  const size = SPELLED_OUT.test(expected) ? value.length : Math.min(value.length, COMPUTED_SIZE);
  return {
    subject: hashText(subject),
    expected: hashText(value),
    size: absence || negated || weak ? 0 : size,
    absence,
    shape: weak || undefined,
    direct: direct ?? subject.endsWith(')'),
  };
}

/** Comments are matched too, so that a quote in one opens no string. */
const TOKENS = /(?:\/\/|# ).*|"[^"\n]*"|'[^'\n]*'|`[^`]*`|\b(?:\d+|true|false|null|undefined|await|done)\b/g;
const WORDS = /[A-Za-z]+|\d+/g;

/** Fills in what a test's own text says of it. */
export function describeTest(block: Block, text: string): void {
  const words = new Set<string>();
  for (const token of text.slice(block.start, block.end).match(TOKENS) ?? []) {
    if (token === 'await' || token === 'done') block.waits = true;
    else if (!/^[/#]/.test(token) && token.slice(1, -1) !== block.title) {
      for (const word of token.match(WORDS) ?? []) words.add(word);
    }
  }
  block.words = words.size;
}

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
