import { existsSync } from 'node:fs';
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

const TEST_MODULE = /^test_[a-z0-9_]|_test$/;
/** What pytest puts after a test's name: the id of its parameters, and its xdist group. */
const CASE_ID = /[[@].*$/s;

/** pytest's JUnit XML. Each case is given its file and full title, and then read as plain JUnit. */
export const readPytest: Format<XmlElement> = (root, path) => {
  const suites = root.tag === 'testsuite' ? [root] : root.children;
  if (root.attributes.name !== 'pytest tests' && !suites.some(isPytestSuite)) return null;
  const cases = suites.flatMap(({ children }) => children.filter(({ tag }) => tag === 'testcase').map(located));
  return readJunit({ tag: 'testsuite', attributes: {}, children: cases }, path);
};

/** A project may rename the suite. */
function isPytestSuite({ attributes, children }: XmlElement): boolean {
  const isPython = ({ attributes: { classname = '', name = '', file = '' } }: XmlElement): boolean =>
    file.endsWith('.py') || (/^test\w*(?:\[|$)/.test(name) && /(?:^|\.)test_\w+(?:\.[A-Z]\w*)*$/.test(classname));
  return attributes.name === 'pytest' || children.some(isPython);
}

function located(testcase: XmlElement): XmlElement {
  const { classname = '', name = '', file } = testcase.attributes;
  // A module that could not be collected is a case without a class, named after the module.
  const steps = (classname || name).split('.');
  const depth = classname ? moduleDepth(steps, file) : steps.length;
  const attributes = {
    ...testcase.attributes,
    file: `${steps.slice(0, depth).join('/')}.py`,
    classname: '',
    name: [...steps.slice(depth), name.replace(CASE_ID, '')].join('::'),
  };
  return { ...testcase, attributes };
}

/**
 * How many steps of `tests.test_cart.TestTotal` name the module. Only xunit1 states a file, and for an inherited
 * test that is the file of the base class.
 */
function moduleDepth(steps: string[], file: string | undefined): number {
  const stated = file?.replace(/\.py$/, '').split(/[\\/.]/) ?? [];
  if (stated.length > 0 && stated.every((step, index) => step === steps[index])) return stated.length;
  const named = steps.findLastIndex((step) => TEST_MODULE.test(step));
  const firstClass = steps.findIndex((step, index) => index > named && index > 0 && /^_?[A-Z]/.test(step));
  // Only a folder is followed by `tests`, the name that Django gives a module of tests.
  if (named >= 0 && steps[named + 1] !== 'tests') return named + 1;
  return firstClass < 0 ? steps.length : firstClass;
}

/** What `swift test --xunit-output` writes, for XCTest and for Swift Testing. It names types, and no files. */
export const readSwiftXunit: Format<XmlElement> = (root, path) => {
  // From Swift 6.4 there is a suite for each test target, all with this name.
  const suites = root.children.filter(({ tag }) => tag === 'testsuite');
  const isSwift = suites.length > 0 && suites.every(({ attributes }) => attributes.name === 'TestResults');
  if (root.tag !== 'testsuites' || !isSwift) return null;
  // Regrouped into one suite per type, with the test names that a scan uses, it can be read as plain JUnit.
  const byType = suites.flatMap((suite) => {
    const testcases = suite.children.filter(({ tag }) => tag === 'testcase');
    const types = [...groupBy(testcases, ({ attributes }) => attributes.classname).values()];
    return types.map((cases) => ({ ...suite, children: cases.map(renamed) }));
  });
  return readJunit({ ...root, children: byType }, path);
};

/** A run writes Swift Testing's results beside XCTest's. Given either file, this lists those of the two that exist. */
export function withSwiftTwin(path: string): string[] {
  const [, stem, mark, extension] = /^(.*?)(-swift-testing)?(\.\w+)?$/s.exec(path) ?? [];
  const twin = `${stem}${mark ? '' : '-swift-testing'}${extension ?? ''}`;
  if (!existsSync(twin)) return [path];
  // Without `--parallel`, the file that the user asked SwiftPM for is never written.
  return existsSync(path) || mark ? [path, twin] : [twin];
}

/** `ShopTests.Cart.Rounding` and `adds(price:)` make `Cart.Rounding.adds`. */
function renamed(testcase: XmlElement): XmlElement {
  const { classname = '', name = '', time } = testcase.attributes;
  const [, ...types] = classname.split('.');
  // Only Quick names a test in plain words, and its titles are joined by commas.
  const isQuick = /\s/.test(name) && !/^`|:\)$|\(\)$/.test(name);
  const fullName = isQuick
    ? [...types, name].join(', ')
    : [...types, name.replace(/\([^()]*\)$/, '')].join('.').replaceAll('`', '');
  return { ...testcase, attributes: { name: fullName, time } };
}
