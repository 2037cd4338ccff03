import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { clone } from '../../../../src/main/checkout/clones/clone.js';
import { makeRepo } from '../../../support/repo.js';
import { scratch, served } from './support.js';

let url: string;
let first: string;

beforeAll(() => {
  const origin = makeRepo({ 'a.txt': 'first' });
  first = origin.commit();
  origin.write({ 'a.txt': 'second' });
  origin.commit();
  url = pathToFileURL(origin.root).href;
});

async function cloned(commit?, options?, dir = scratch()) {
  const root = join(dir, 'my répo');
  await clone({ root, url, commit }, options);
  const commits = Number(execFileSync('git', ['rev-list', '--count', 'HEAD'], { cwd: root }));
  return { text: readFileSync(join(root, 'a.txt'), 'utf8'), commits, folders: readdirSync(dir) };
}

test('a pin is checked out, whether whole or abbreviated', async () => {
  expect(await cloned(first)).toEqual({ text: 'first', commits: 1, folders: ['my répo'] });
  expect(await cloned(first.slice(0, 8))).toMatchObject({ text: 'first' });
});

test('without a pin it takes the head, with history only on request', async () => {
  expect(await cloned()).toMatchObject({ text: 'second', commits: 1 });
  expect(await cloned(undefined, { history: true })).toMatchObject({ text: 'second', commits: 2 });
});

test('what a killed run left is cleared away', async () => {
  const dir = scratch({ '.cloning-my répo/try-1/checkout/half': '' });
  expect((await cloned(first, {}, dir)).folders).toEqual(['my répo']);
});

test('a missing commit or repository is named, and leaves nothing', async () => {
  const dir = scratch();
  const root = join(dir, 'a');
  await expect(clone({ root, url, commit: 'a'.repeat(40) })).rejects.toThrow('it has no commit aaaa');
  await expect(clone({ root, url: `${url}/none` })).rejects.toThrow('does not appear to be a git repository');
  expect(readdirSync(dir)).toEqual([]);
});

test('a passing fault is tried again, and the message keeps no token', async () => {
  let requests = 0;
  const host = await served((_, response) => response.writeHead(503).end(String(++requests)));
  const cloning = clone({ root: join(scratch(), 'a'), url: `http://me:secret@${host}` }, { pausesMs: [1, 1] });
  await expect(cloning).rejects.toThrow(/^cannot clone http:\/\/127(?!.*secret).*503/);
  expect(requests).toBe(3);
});

test('a host that wants a password gets no prompt', async () => {
  const host = await served((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end());
  await expect(clone({ root: join(scratch(), 'a'), url: `http://${host}` })).rejects.toThrow('prompts disabled');
});

test('a silent host is given up', async () => {
  const root = join(scratch(), 'a');
  const cloning = clone({ root, url: `http://${await served(() => {})}` }, { silenceMs: 1500, pausesMs: [] });
  await expect(cloning).rejects.toThrow('git was silent for 1.5 s');
  expect(existsSync(root)).toBe(false);
});
