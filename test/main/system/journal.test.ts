import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Journal } from '../../../src/main/system/journal.js';
import { makeRepo } from '../../support/repo.js';

const emptyFolder = () => makeRepo({}, { git: false }).root;

test('a line truncated by a kill loses no other entry', () => {
  const folder = emptyFolder();
  const journal = new Journal(folder);
  journal.start({ code: 'a' });
  journal.add([1]);
  appendFileSync(join(folder, 'journal.jsonl'), '\n[2');
  journal.add([3]);
  expect(new Journal(folder).start({ code: 'a' })).toEqual([[1], [3]]);
});

test('a changed fingerprint is refused only once there are entries', () => {
  const journal = new Journal(emptyFolder());
  journal.start({ code: 'a' });
  expect(journal.start({ code: 'b' })).toEqual([]);
  journal.add([1]);
  expect(() => journal.start({ code: 'a' })).toThrow('cannot resume: code changed');
  expect(journal.start({ code: 'b' })).toEqual([[1]]);
});
