/** Reads a search, which is often pasted from a test runner's output, and matches rows against it. */
import { isFile, type Row, type Test, type TestFile } from './report.js';

export interface Search {
  /** Words and phrases, folded. A row must have them all. */
  terms: string[];
  /** From `path:12`. */
  line: number | null;
}

/** Between the parts of a name: `>` in Vitest, `›` in Jest and Playwright, `::` in pytest. */
const SEPARATOR = /\s[>›»](?:\s|$)|::/;
const RUNNER_PREFIX = /^(?:FAIL(?:ED)?|PASS(?:ED)?|[●✕×✗✖✘✓✔❯])\s+(?=\S)/;
const RUNNER_DURATION = /\s\(\d+ ?ms\)$/;
const PYTEST_PARAMETERS = /(?<=::\w+)\[.*$/;
/** A .NET runner prints the namespace, which a test's name here lacks. */
const NAMESPACE = /^(?:[A-Z]\w*\.)+(?=[A-Z]\w*\.[A-Z]\w*$)/;
const LINE = /(?<=\.[a-z]+):(\d+)(?::\d+)?(?=\s|$)/i;
/** A quote opens only at the start of a word, so an apostrophe is a letter. It may still be unclosed. */
const PHRASE_OR_WORD = /["“](.*?)(?:["”]|$)|['‘`](.*?)(?:['’`](?!\w)|$)|(\S+)/g;
const QUOTED = /^["'“‘`](.*)["'”’`]$/;

const texts = new WeakMap<Row, { name: string; all: string }>();

export function parseSearch(query: string): Search {
  const bare = query.trim().replace(RUNNER_PREFIX, '').replace(RUNNER_DURATION, '').replace(NAMESPACE, '');
  const name = SEPARATOR.test(bare) ? bare.replace(QUOTED, '$1').replace(PYTEST_PARAMETERS, '') : bare;
  const [first = '', ...titles] = name.split(SEPARATOR);
  const words = [...first.matchAll(PHRASE_OR_WORD)].map(([, double, single, word]) => double ?? single ?? word ?? '');
  const line = words.join(' ').match(LINE)?.[1];
  const paths = words.map((word) => folded(word.replace(LINE, '')).replace(/^\.\//, ''));
  return {
    terms: [...paths, ...titles.map(folded)].filter((term) => term !== '' && term !== '·'),
    line: line === undefined ? null : Number(line),
  };
}

export function matchesTest(test: Test, search: Search): boolean {
  return (search.line === null || holdsLine(test, search.line)) && hasTerms(test, 'all', search);
}

/** Whether the search is for the file itself. Words that are both in its reasons and in a title mean the test. */
export function matchesFile(file: TestFile, search: Search): boolean {
  const { line } = search;
  if (line !== null && file.tests.some((test) => holdsLine(test, line))) return false;
  if (hasTerms(file, 'name', search)) return true;
  return hasTerms(file, 'all', search) && !file.tests.some((test) => hasTerms(test, 'name', search));
}

function holdsLine({ line, endLine }: Test, wanted: number): boolean {
  return line <= wanted && wanted <= endLine;
}

/** A repository's name must be given whole, or every part of it would find all of its rows. */
function hasTerms(row: Row, field: 'name' | 'all', { terms }: Search): boolean {
  const repo = row.repo.name.toLowerCase();
  return terms.every((term) => {
    const text = textsOf(row)[field];
    if (term === repo || text.includes(term)) return true;
    return term.startsWith(`${repo}/`) && text.startsWith(term.slice(repo.length + 1));
  });
}

function textsOf(row: Row) {
  const cached = texts.get(row);
  if (cached) return cached;
  const name = (isFile(row) ? [row.path] : [row.file.path, row.title]).map(folded).join('\n');
  // A rule that fired in a test finds that test, and its file only through it.
  const rules = row.audit.filter(({ test }) => !isFile(row) || test === null).map(({ rule }) => rule);
  const verdict = (!isFile(row) && row.proved?.verdict) || '';
  const rest = [row.finding, verdict, ...rules, ...row.terms.map(({ reason }) => reason)];
  const made = { name, all: `${name}\n${folded(rest.join(' | '))}` };
  texts.set(row, made);
  return made;
}

function folded(text: string): string {
  const spaced = text.split(SEPARATOR).join(' ').replace(/\s+/g, ' ').trim();
  return spaced.normalize().toLowerCase().replaceAll('\\', '/');
}
