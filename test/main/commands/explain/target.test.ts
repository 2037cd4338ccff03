import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { locate, rowOf } from '../../../../src/main/commands/explain/target.js';
import { makeRepo } from '../../../support/repo.js';

const START = process.cwd();
const FILE = 'app/test/my café.test.js';
const { root } = makeRepo({ [FILE]: '', 'app/src/a.js': '', 'other.test.js': '' });

afterEach(() => process.chdir(START));

test.each([
  ['.', `./${FILE}:12`, undefined, { root, file: FILE, line: 12 }],
  ['app/src', '../test/my café.test.js:12:5', undefined, { root, file: FILE, line: 12 }],
  ['app/src', FILE, undefined, { root, file: FILE }],
  ['..', join(root, FILE), undefined, { root, file: FILE }],
  ['.', FILE, 'app', { root: join(root, 'app'), file: 'test/my café.test.js' }],
  ['.', 'test/my café.test.js', 'app', { root: join(root, 'app'), file: 'test/my café.test.js' }],
])('from %s, %s is found (root: %s)', (folder, operand, given, target) => {
  process.chdir(join(root, folder));
  expect(locate(operand, given)).toEqual(target);
});

test.each([
  ['gone.test.js:3', undefined, 'there is no file gone.test.js, here or in the root of the repository.'],
  ['app', undefined, 'app is a folder. Name a test file, or rank the folder with useless --root app.'],
  ['other.test.js', 'app', 'other.test.js is outside the root app.'],
])('%s is refused', (operand, given, message) => {
  process.chdir(root);
  expect(() => locate(operand, given)).toThrow(message);
});

test.each([
  ['src/a.js', 'src/a.js is not a test file. It is tested by a.test.js.'],
  ['src/b.js', 'If it holds tests under an unusual name, select it with --pattern.'],
  ['test/helper.js', 'it registers no test, or is ignored, excluded or among fixtures.'],
  ['huge.test.js', 'huge.test.js: not read: it is too large.'],
])('%s has no row, and the message says why', (file, message) => {
  const problems = [{ file: 'huge.test.js', kind: 'unread', line: null, cause: 'it is too large' }];
  expect(() => rowOf({ file }, [{ file: 'a.test.js', source: 'src/a.js' }], problems)).toThrow(message);
});
