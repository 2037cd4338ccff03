/** The file that declares each test, which XCTest does not tell. */
import { extractFacts } from '../../../../worker/extract.js';
import { type Checkout, pathBelow } from '../../../checkout/checkout.js';
import { readText } from '../../../checkout/text.js';
import type { WorkingCopy } from '../working-copy.js';
import type { Target } from './swiftpm.js';
import { moduleOf, nameOf, suiteOf } from './test-ids.js';
import type { TestResult } from './test-results.js';

export interface DeclaredTest {
  id: string;
  name: string;
  /** Relative to the root. For a test that no file declares under its name, such as an inherited one, its suite. */
  file: string;
}

export function declaredTests({ checkout, root }: WorkingCopy, targets: Target[], tests: TestResult[]): DeclaredTest[] {
  const files = new Map<string, string>();
  for (const target of targets.filter(({ isTest }) => isTest)) {
    for (const file of target.files) {
      for (const name of testNamesIn(checkout, file)) files.set(`${target.module}.${name}`, file);
    }
  }
  return tests.map(({ id, file }) => {
    const name = nameOf(id);
    const told = file === undefined ? null : pathBelow(root, file);
    return { id, name, file: told ?? files.get(`${moduleOf(id)}.${name}`) ?? suiteOf(id) };
  });
}

function testNamesIn(checkout: Checkout, file: string): string[] {
  const read = readText(checkout, checkout.prefix + file);
  if ('cause' in read) return [];
  const { blocks } = extractFacts(file, read.text);
  return blocks
    .filter(({ kind }) => kind === 'test')
    .map((test) => {
      const suites = blocks.filter(
        ({ kind, start, end }) => kind === 'suite' && start <= test.start && test.end <= end,
      );
      return [...suites, test].map(({ title }) => title).join('.');
    });
}
