import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { readText } from '../../../src/main/checkout/text.js';
import { type Files, makeRepo } from '../../support/repo.js';

const open = (files: Files) => openCheckout(makeRepo(files, { git: false }).root);

it('gives the same text and hash whatever the line ends and BOM', async () => {
  const checkout = await open({ unix: 'é\nb\n', windows: '\uFEFFé\r\nb\r\n', other: 'é\nc\n' });
  const [unix, windows, other] = ['unix', 'windows', 'other'].map((file) => readText(checkout, file));
  expect(unix).toMatchObject({ text: 'é\nb\n' });
  expect(windows).toEqual(unix);
  expect(other.hash).not.toBe(unix.hash);
});

it.each([
  ['it is UTF-16; save it as UTF-8', Buffer.from('\uFEFFtest()', 'utf16le')],
  ['it holds NUL bytes, so it is not UTF-8 text', Buffer.from([1, 0, 2])],
  ['it holds NUL bytes, so it is not UTF-8 text', Buffer.from('test()', 'utf16le')],
  ['it holds NUL bytes, so it is not UTF-8 text', Buffer.from([0x47, 0x40, 0, 0xb0])],
  ['it is larger than 10 MB', Buffer.alloc(10 * 2 ** 20 + 1, 'a')],
])('says that %s', async (cause, bytes) => {
  expect(readText(await open({ file: bytes }), 'file')).toEqual({ cause });
});

it('follows a link only while it stays in the repository', async () => {
  const outside = makeRepo({ 'a.js': 'outside' }, { git: false }).root;
  const checkout = await open({ 'src/a.js': 'inside' });
  const links = { in: 'src/a.js', out: join(outside, 'a.js'), folder: outside, broken: 'nowhere' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(checkout.top, name));

  expect(readText(checkout, 'in')).toMatchObject({ text: 'inside' });
  expect(['out', 'folder/a.js', 'broken', 'src'].map((path) => readText(checkout, path).cause)).toEqual([
    'it links to a file outside the repository',
    'it links to a file outside the repository',
    'no such file or directory',
    'it is not a regular file',
  ]);
});
