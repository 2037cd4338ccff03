import { win32 } from 'node:path';
import { groupBy } from '../../../../shared/collections.js';
import { InputError } from '../../../../shared/errors.js';
import type { Timing } from '../../../../shared/signals.js';
import { isProgram, isTestPath } from '../../../checkout/test-paths.js';
import type { ReportedTitle } from '../../matching/titles.js';
import { type Format, WHAT, type XmlElement } from '../report.js';

/** Node's runner gives every case this class name. */
const NODE_CLASS = 'test';

interface Placed {
  testcase: XmlElement;
  /** Outermost first. */
  suites: XmlElement[];
}

/** JUnit XML as Node, mocha's xunit, jest-junit, Vitest and Playwright write it. */
export const readJunit: Format<XmlElement> = (root, path) => {
  if (root.tag !== 'testsuites' && root.tag !== 'testsuite') return null;
  // Each suite under `testsuites` comes from one file. A lone `testsuite` is a whole run, so its cases stay apart.
  const above = root.tag === 'testsuite' ? [root] : [];
  return root.children.flatMap((child) =>
    [...groupBy(casesUnder(child, above), fileOf)].map(([file, cases]) => ({
      file,
      cases: cases.map((placed) => ({ ...titleOf(placed), timing: timingOf(placed.testcase, path) })),
    })),
  );
};

function casesUnder(element: XmlElement, suites: XmlElement[]): Placed[] {
  if (element.tag === 'testcase') return [{ testcase: element, suites }];
  return element.tag === 'testsuite'
    ? element.children.flatMap((child) => casesUnder(child, [...suites, element]))
    : [];
}

function fileOf({ testcase, suites }: Placed): string | null {
  const stated = [...suites, testcase].findLast(({ attributes }) => attributes.file)?.attributes.file;
  if (stated) return stated;
  const { classname = '', name = '' } = testcase.attributes;
  // Node reports a file that crashed as a case named by its path.
  if (classname === NODE_CLASS && suites.length === 0 && win32.isAbsolute(name) && isProgram(name)) return name;
  // Vitest and Playwright put the path in both places. In one alone it may be a title, as in describe('cart.js').
  const suiteName = suites[0]?.attributes.name ?? '';
  if (classname === suiteName && isProgram(classname)) return classname;
  return [classname, suiteName].find((text) => !text.includes(' ') && isProgram(text) && isTestPath(text)) ?? null;
}

function titleOf({ testcase, suites }: Placed): ReportedTitle {
  const { classname = '', name = '' } = testcase.attributes;
  const titles = [...suites.map(({ attributes }) => attributes.name ?? ''), name];
  if (classname !== NODE_CLASS) {
    const fullNames = [`${classname} ${name}`, titles.join(' '), name];
    return { fullNames, name: name.split(/ [>›] /).at(-1) };
  }
  // Node 20 escapes a quote twice. A test with subtests is written as a suite.
  const plain = titles.map((title) => title.replaceAll('&quot;', '"'));
  const parents = suites.map((_, depth) => plain.slice(0, depth + 1).join(' ')).reverse();
  return { fullNames: [plain.join(' ')], name: plain.at(-1), parents };
}

function timingOf({ attributes, children }: XmlElement, path: string): Timing | null {
  const has = (tag: string) => children.some((child) => child.tag === tag);
  if (has('skipped')) return null;
  const seconds = Number(attributes.time ?? 0);
  if (!Number.isFinite(seconds)) {
    throw new InputError(`the ${WHAT} ${path} has time=${JSON.stringify(attributes.time)}, which is not a number.`);
  }
  return { durationMs: Math.max(seconds, 0) * 1000, failed: has('failure') || has('error') };
}
