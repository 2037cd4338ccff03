import { existsSync } from 'node:fs';
import { groupBy } from '../../../../shared/collections.js';
import type { Format, XmlElement } from '../report.js';
import { readJunit } from './junit.js';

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
