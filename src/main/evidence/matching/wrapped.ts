/**
 * Matches titles that a project's own suite wrapper extends at run time, such as `shelf memory starts empty [memory]`
 * for `shelf starts empty`. The title of a deleted test can look the same, so each addition needs supporting evidence.
 */
import { groupBy } from '../../../shared/collections.js';
import { indexByText } from './text-index.js';

/** What a wrapper added to one title. */
interface Addition {
  /** The words before the test's own title that are in none of its suites. */
  before: string[];
  after: string;
}

interface Fit<Test> extends Addition {
  title: string;
  test: Test;
}

/** Titles are normalised. */
interface Titled {
  name: string;
  fullName: string;
}

/** Text in brackets, or `@slow`, which is not a part of the sentence before it. */
const TAGS = /(?: ?(?:\[[^[\]]*\]|\([^()]*\)|\{[^{}]*\}|<[^<>]*>)| [@#]\S+)+$/;
const MOST_ADDED_WORDS = 16;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

interface Unwrapped<Test> {
  tests: Map<string, Test>;
  /** Variants of a title with the text removed that this file's wrappers are known to add. */
  readings(title: string): string[];
}

/** `isOpen` says whether a test may still be matched. A title whose best match is not open stays unmatched. */
export function wrappedMatcher<Test extends Titled>(tests: Test[]) {
  const candidates = indexByText(tests, ({ name, fullName }) => [name, ...fullName.split(' ')]);
  return (titles: string[], isOpen: (test: Test, title: string) => boolean): Unwrapped<Test> => {
    const fits = titles.flatMap((title) => bestFit(title, candidates(title)) ?? []);
    const backed = withEvidence(fits.filter(({ test, title }) => isOpen(test, title)));
    const additions = [...new Map(backed.map((fit) => [keyOf(fit), fit])).values()];
    const additionsIn = indexByText(additions, ({ before, after }) => [...before, after]);
    return {
      tests: new Map(backed.map(({ title, test }) => [title, test])),
      readings(title) {
        const known = additionsIn(title).flatMap((addition) => without(addition, title) ?? []);
        return known.length > 0 ? known : [title.replace(TAGS, '')].filter((reading) => reading !== title);
      },
    };
  };
}

/** The test that explains the most of the title, unless two do equally well. */
function bestFit<Test extends Titled>(title: string, candidates: Test[]): Fit<Test> | null {
  const fits = candidates.flatMap((test) => {
    const addition = additionTo(test, title);
    return addition ? { title, test, ...addition } : [];
  });
  const [best, second] = fits.sort((a, b) => b.test.fullName.length - a.test.fullName.length);
  return best && best.test.fullName.length !== second?.test.fullName.length ? best : null;
}

/** The title must hold the words of the test's suites, in order, and then its own title, whole. */
function additionTo({ name, fullName }: Titled, title: string): Addition | null {
  const start = name === '' ? -1 : title.lastIndexOf(name, Math.max(title.replace(TAGS, '').length - 1, 0));
  if (start < 0 || !fullName.endsWith(name)) return null;
  const [head, after] = [title.slice(0, start), title.slice(start + name.length)];
  if (WORD_CHARACTER.test(head.slice(-1)) || WORD_CHARACTER.test(after.slice(0, 1))) return null;
  const before = withoutWords(wordsOf(head), wordsOf(fullName.slice(0, -name.length)));
  return before && before.length <= MOST_ADDED_WORDS ? { before, after } : null;
}

/**
 * A wrapper treats all its tests alike, so an addition is accepted if two tests have it. For a single test it is
 * accepted if several runs differ in suites or tags, or if a tag repeats an added suite.
 */
function withEvidence<Test>(all: Fit<Test>[]): Fit<Test>[] {
  const byTest = [...groupBy(all, ({ test }) => test).values()].map(shortestOnly);
  const byAddition = groupBy(byTest.flat(), keyOf);
  const shared = new Set(
    [...byAddition.values()].filter((same) => same.some(({ test }) => test !== same[0]?.test)).flat(),
  );
  const isShared = (fit: Fit<Test>) => shared.has(fit);
  const lengthens = lengthensOneOf([...shared]);
  return byTest.flatMap((fits) => {
    if (fits.some(isShared)) return fits.filter(isShared);
    const plain = fits.filter((fit) => fit.after.replace(TAGS, '') === '' && !lengthens(fit));
    const echoesSuite = ({ before, after }: Addition) => wordsOf(after).some((word) => before.includes(word));
    return plain.length > 1 ? plain : plain.filter(echoesSuite);
  });
}

/** If `memory adds` was reported, then `memory never adds` and `memory adds twice` are different tests. */
function shortestOnly<Test>(fits: Fit<Test>[]): Fit<Test>[] {
  const lengthens = lengthensOneOf(fits);
  return fits.filter((fit) => !lengthens(fit));
}

/** Whether an addition is one of `known` with more words next to the test's own title, or anywhere before it. */
function lengthensOneOf(known: Addition[]): (addition: Addition) => boolean {
  const keys = new Set(known.map(keyOf));
  return ({ before, after }) => {
    const tags = TAGS.exec(after)?.[0] ?? '';
    const shorter = before.flatMap((_, start) =>
      before.slice(start).map((__, count) => before.toSpliced(start, count + 1)),
    );
    const isKnown = (words: string[], end: string) => keys.has(keyOf({ before: words, after: end }));
    return (tags !== after && isKnown(before, tags)) || shorter.some((words) => isKnown(words, after));
  };
}

function without({ before, after }: Addition, title: string): string | null {
  if (!title.endsWith(after)) return null;
  const words = title.slice(0, title.length - after.length).split(' ');
  const added = [...before];
  const rest = words.filter((word) => {
    const own = wordsOf(word);
    const isAdded = own.length > 0 && own.every((each, index) => each === added[index]);
    if (isAdded) added.splice(0, own.length);
    return !isAdded;
  });
  return added.length === 0 ? rest.join(' ') : null;
}

/** Null unless `words` holds all of `removed`, in order. */
function withoutWords(words: string[], removed: string[]): string[] | null {
  let next = 0;
  const rest: string[] = [];
  for (const word of words) {
    if (word === removed[next]) next++;
    else rest.push(word);
  }
  return next === removed.length ? rest : null;
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

function keyOf({ before, after }: Addition): string {
  return `${before.join(' ')}\n${after}`;
}
