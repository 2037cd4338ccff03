import { expect, it } from 'vitest';
import { makeRepo } from '../../support/repo.js';
import { examine } from './support.js';

const HOLLOW_CS = 'public class CartTests { [Fact] public void Adds() { new Cart().Add(1); } }';
const BINARY = Buffer.from([1, 0, 2]);

async function outcome(files, patterns: string[] = []) {
  const { record } = await examine(makeRepo(files).root, { patterns });
  const tests = record.files
    .flatMap(({ audit }) => audit.tests)
    .map(({ unread, exemption }) => ({ unread, exemption }));
  return { problems: record.problems.map(({ file }) => file), tests };
}

it.each([
  ['little', Buffer.from(`\uFEFF${HOLLOW_CS}`, 'utf16le')],
  ['big', Buffer.from(`\uFEFF${HOLLOW_CS}`, 'utf16le').swap16()],
])('reads C# saved as %s-endian UTF-16', async (_, bytes) => {
  expect(await outcome({ 'Shop.Tests/CartTests.cs': bytes })).toEqual({
    problems: [],
    tests: [{ unread: false, exemption: null }],
  });
});

it('judges a test beside an excluded companion that cannot be read', async () => {
  const files = { 'Shop.Tests/CartTests.cs': HOLLOW_CS, 'Shop.Tests/Generated.cs': BINARY };
  expect(await outcome(files)).toEqual({
    problems: ['Shop.Tests/Generated.cs'],
    tests: [{ unread: true, exemption: null }],
  });
  expect(await outcome(files, [':!*/Generated.cs'])).toEqual({
    problems: [],
    tests: [{ unread: false, exemption: null }],
  });
});

it.each([
  ['unreadable', BINARY],
  ['broken', 'export function walk(cart { const = ; '],
])('exempts a test that may assert in an excluded, %s helper', async (_, helper) => {
  const test =
    "import { walk } from './steps.js';\nit('a', () => { walk(); });\nit('b', () => { expect(walk()).toBe(1); });\n";
  expect(await outcome({ 'test/a.test.js': test, 'test/steps.js': helper }, [':!test/steps.js'])).toEqual({
    problems: [],
    tests: [
      { unread: false, exemption: expect.stringContaining('test/steps.js') },
      { unread: false, exemption: null },
    ],
  });
});

it('exempts a C# test that names the type of an excluded, unreadable file', async () => {
  const files = {
    'Shop.Tests/CartTests.cs': HOLLOW_CS.replace('new Cart().Add', 'Steps.Walk'),
    'Shop.Tests/Steps.cs': BINARY,
  };
  expect((await outcome(files, [':!*/Steps.cs'])).tests).toEqual([
    { unread: false, exemption: expect.stringContaining('Steps.cs') },
  ]);
});
