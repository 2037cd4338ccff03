/** How far an approximate comparison lets a number stray, in each library's spelling. */
import type { Language } from '../../../shared/facts.js';
import { argumentsOfCall, callsOf, closingOf, isLabelled, labelled } from './tokens.js';

/** Null is a tolerance that only a run can tell. */
export interface Tolerance {
  absolute: number | null;
  relative: number | null;
}

/** Reads a number, or gives `absent` when there is no such argument. */
type ReadNumber = (value: string[] | undefined, absent?: number) => number | null;
type Reader = (args: string[][], number: ReadNumber, tokens: string[]) => Tolerance | undefined;

const within = (absolute: number | null): Tolerance => ({ absolute, relative: 0 });
const toDigits = (digits: number | null) => within(digits === null ? null : 10 ** -digits / 2);
const positional = (args: string[][], index: number) => args.filter((arg) => !isLabelled(arg))[index];

const lastArgument: Reader = (args, number) => within(number(args.at(-1)));
const labelledDelta: Reader = (args, number) => {
  const delta = labelled(args, /^(?:accuracy|within)$/);
  return delta && within(number(delta));
};

/** What follows the expected value in C# may as well be a message or a comparer, so only a number counts. */
function trailingNumber(index: number, wholeIsDigits = false): Reader {
  return (args, number) => {
    const value = labelled(args, /^(?:delta|tolerance|precision)$/) ?? positional(args, index);
    const given = value && number(value);
    if (typeof given !== 'number') return undefined;
    const isDigits = wholeIsDigits && Number.isInteger(given) && !/[.dfm]/i.test(value?.[0]?.match(/^\d.*/)?.[0] ?? '');
    return isDigits && !labelled(args, /^tolerance$/) ? toDigits(given) : within(given);
  };
}

function relativeAndAbsolute(relative: number, absolute: number): Reader {
  return (args, number) => ({
    relative: number(labelled(args, /^(?:rtol|rel_tol)$/) ?? positional(args, 2), relative),
    absolute: number(labelled(args, /^(?:atol|abs_tol)$/) ?? positional(args, 3), absolute),
  });
}

/** By the name of the call that takes the tolerance. The numbers are the libraries' defaults. */
const READERS: Record<Language, [RegExp, Reader][]> = {
  javascript: [
    [/^toBeCloseTo$/, (args, number) => toDigits(number(args[1], 2))],
    [
      /^(?:closeTo|approximately)$/,
      // Jest's `expect.closeTo` takes digits, and chai's matcher a distance.
      (args, number, tokens) =>
        tokens[tokens.lastIndexOf('closeTo') - 2] === 'expect'
          ? toDigits(number(args[1], 2))
          : within(number(args[tokens[0] === 'assert' ? 2 : 1])),
    ],
    [/^assertAlmostEquals$/, (args, number) => within(number(args[2], 1e-7))],
  ],
  python: [
    [
      /^approx$/,
      (args, number) => {
        const absolute = labelled(args, /^abs$/) ?? positional(args, 2);
        const relative = labelled(args, /^rel$/) ?? positional(args, 1);
        return { absolute: number(absolute, 1e-12), relative: number(relative, absolute ? 0 : 1e-6) };
      },
    ],
    [
      /^assert(?:AlmostEquals?|_(?:array_)?almost_equal)$/,
      (args, number) => {
        const delta = labelled(args, /^delta$/);
        if (delta) return within(number(delta));
        return toDigits(number(labelled(args, /^(?:places|decimal)$/) ?? positional(args, 2), 7));
      },
    ],
    [/^assert_allclose$/, relativeAndAbsolute(1e-7, 0)],
    [/^allclose$/, relativeAndAbsolute(1e-5, 1e-8)],
    [/^isclose$/, relativeAndAbsolute(1e-9, 0)],
  ],
  csharp: [
    [/^Within$/, lastArgument],
    [/^(?:BeApproximately|BeCloseTo)$/, (args, number) => within(number(args[1]))],
    [/^Equal$/, trailingNumber(2, true)],
    [/^AreEqual$/, trailingNumber(2)],
    [/^ShouldBe$/, trailingNumber(1)],
  ],
  swift: [
    [/^XCTAssertEqual$/, labelledDelta],
    [/^beCloseTo$/, (args, number) => within(number(labelled(args, /^within$/), 1e-4))],
  ],
};

/** Undefined for an assertion without a tolerance. `fileText` is searched for the value of a named constant. */
export function toleranceOf(tokens: string[], language: Language, fileText: string): Tolerance | undefined {
  const number: ReadNumber = (value, absent) => (value ? numberOf(value, fileText) : (absent ?? null));
  for (const [name, read] of READERS[language]) {
    const args = argumentsOfCall(tokens, name);
    const tolerance = args && read(args, number, tokens);
    if (tolerance) return tolerance;
  }
  return distanceOf(tokens, number);
}

/** `abs(a - b) < 0.01`, with the comparison as an operator, a matcher or a further argument. */
function distanceOf(tokens: string[], number: ReadNumber): Tolerance | undefined {
  const [open] = callsOf(tokens, /^f?abs$/i);
  if (open === undefined || !tokens.some((token) => /^<=?$|less|below/i.test(token))) return undefined;
  const limit = tokens
    .slice(closingOf(tokens, open))
    .find((token) => /^[\w.]\w*/.test(token) && !/less|below|^to$|^be$|^\.$/i.test(token));
  return limit === undefined ? undefined : within(number([limit]));
}

function numberOf(value: string[], fileText: string): number | null {
  const written = value.join('');
  const name = /^(?:\w+\.)?([A-Za-z_]\w*)$/.exec(written)?.[1];
  const assigned = name && [
    ...fileText.matchAll(new RegExp(`\\b${name}\\b(?::\\s*\\w+)?\\s*=\\s*([\\d.][\\w.+-]*)`, 'g')),
  ];
  const digits = assigned ? (assigned.length === 1 ? assigned[0]?.[1] : undefined) : written;
  const parsed = Number(digits?.replace(/_|[dfm]$/gi, ''));
  return Number.isFinite(parsed) ? parsed : null;
}
