/** One review holds all the edits of a language, each in a test of its own. */
import { beforeAll, describe, expect, test } from 'vitest';
import type { Change } from '../../../../src/shared/review.js';
import { CSHARP, type Edit, JAVASCRIPT, PYTHON, SWIFT } from './edits.js';
import { changed, kindsOf, reviewJson } from './support.js';

const indented = (body: string) => body.replace(/^/gm, '        ');

const LANGUAGES = [
  {
    edits: JAVASCRIPT,
    source: { 'src/shop.js': 'export function f(x) { return x + 4; }\n' },
    path: 'test/shop.test.js',
    file: (tests: string) =>
      `import assert from 'node:assert';\nimport { expectSums } from 'sums';\nimport { f } from '../src/shop.js';\n${tests}`,
    test: (name: string, body: string) => `it('${name}', () => {\n${body}\n});\n`,
  },
  {
    edits: PYTHON,
    source: { 'shop.py': 'def f(x):\n    return x + 4\n' },
    path: 'tests/test_shop.py',
    file: (tests: string) =>
      `import os\nimport unittest\nimport pytest\nfrom shop import f\n\nclass TestShop(unittest.TestCase):\n${tests}`,
    test: (name: string, body: string) => `    def ${name}(self):\n${indented(body)}\n\n`,
  },
  {
    edits: CSHARP,
    source: { 'src/Shop.cs': 'public static class Shop { public static int F(int x) => x + 4; }\n' },
    path: 'tests/ShopTests.cs',
    file: (tests: string) => `using Xunit;\npublic class ShopTests {\n${tests}}\n`,
    test: (name: string, body: string) => `[Fact]\npublic void ${name}() {\n${body}\n}\n`,
  },
  {
    edits: SWIFT,
    source: { 'Sources/Shop/Shop.swift': 'public func f(_ x: Int) -> Int { x + 4 }\n' },
    path: 'Tests/ShopTests/ShopTests.swift',
    file: (tests: string) => `import XCTest\nimport Shop\nfinal class ShopTests: XCTestCase {\n${tests}}\n`,
    test: (name: string, body: string) => `func ${name}() throws {\n${body}\n}\n`,
  },
];

describe.each(LANGUAGES)('$path', ({ edits, source, path, file, test: written }) => {
  const nameOf = (edit: Edit) => `test_${edits.indexOf(edit)}_case`;
  // Each test has numbers of its own, so that an assertion is not taken to have moved to another.
  const ownBody = (edit: Edit, side: 1 | 2) =>
    edit[side]
      .replace(/(?<=\bf\()\d/gi, `${edits.indexOf(edit)}0$&`)
      .replace('[[1, 5], [2, 6]]', `[[${edits.indexOf(edit)}01, 5], [${edits.indexOf(edit)}02, 6]]`);
  const version = (side: 1 | 2) => ({
    [path]: file(edits.map((edit) => written(nameOf(edit), ownBody(edit, side))).join('')),
  });
  let changes: Change[];
  beforeAll(async () => {
    ({ changes } = await reviewJson(changed({ ...source, ...version(1) }, version(2)).root));
  });

  test.each(edits.map((edit) => [edit[0], edit] as const))('%s', (_, edit) => {
    const own = changes.filter((change) => change.test.endsWith(nameOf(edit)));
    expect(kindsOf(own).join(' '), own[0]?.message).toBe(edit[3]);
  });
});
