import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { inShard, named, parseShard, readManifest } from '../../../../src/main/commands/corpus/manifest.js';
import { corpusProgress } from '../../../../src/main/commands/corpus/update.js';
import { InputError } from '../../../../src/shared/errors.js';
import { scratch } from './support.js';

const read = (...repos) => readManifest(join(scratch({ 'm.json': JSON.stringify({ repos }) }), 'm.json'), '/clones');
const url = 'https://example.com/a.git';

test('paths count from the manifest, however Windows saved it', () => {
  const repos = [
    { name: 'café', path: 'my apps\\a', commit: 'ABCDEF1 ' },
    { name: 'b', url: './b.git', commit: null, stars: 3 },
  ];
  const folder = scratch({ 'm.json': `\uFEFF${JSON.stringify({ repos }, null, 1).replaceAll('\n', '\r\n')}` });
  expect(readManifest(join(folder, 'm.json'), '/clones')).toEqual([
    { name: 'café', root: join(folder, 'my apps/a'), commit: 'abcdef1' },
    { name: 'b', root: '/clones/b', url: pathToFileURL(join(folder, 'b.git')).href },
  ]);
});

test.each([url, 'git@example.com:a/b.git', 'ssh://git@example.com/a', 'file:///srv/a'])('%s is a url', (url) => {
  expect(read({ name: 'socket.io', url })).toEqual([{ name: 'socket.io', root: '/clones/socket.io', url }]);
});

test.each([
  ...['..', '../a', 'a/b', 'a\\b', '/a', '-a', '.git', 'a\nb', 'C:a', ''].map((name) => [{ name, url }, '0.name']),
  ...['--upload-pack=x', 'ext::x', 'ssh://-x/a', 'ssh://me@-x/a', 'ftp://a/b'].map((url) => [
    { name: 'a', url },
    '0.url',
  ]),
  [{ name: 'a', url, commit: '--force' }, '0.commit'],
  [{ name: 'a', url: 'https://first.last:123/4@example.com/a' }, 'Percent-encode'],
  [{ name: 'a', path: url }, 'under the key "url"'],
  [{ name: 'a' }, 'either a url or a path'],
  [{ name: 'a', url, path: 'a' }, 'either a url or a path'],
  [{ name: 'a', url, comit: 'abcdef1' }, 'pinned by the key "commit"'],
])('%j is refused', (repo, message) => {
  expect(() => read(repo)).toThrow(InputError);
  expect(() => read(repo)).toThrow(message);
});

test('a syntax error is reported without the text around it', () => {
  const manifest = join(scratch({ 'm.json': `{ "repos": [{ "name": "a", "url": "${url}?t=hush"},] }` }), 'm.json');
  expect(() => readManifest(manifest, '.')).toThrow(/is not valid JSON: (?!.*hush)/);
});

test('two names cannot share a folder', () => {
  expect(() => read({ name: 'a', url }, { name: 'A', url })).toThrow('names "A" twice');
});

test("the project's own manifest pins every repository", () => {
  expect(new Set(readManifest('corpus.json', '.').map(({ commit }) => commit?.length))).toEqual(new Set([40]));
});

const entries = [...'abcdefgh'].map((name) => ({ name }));
const namesOf = (chosen) => chosen.map(({ name }) => name).join('');

test('shards split by the SHA-256 of a name', () => {
  expect(['1/2', '2/2'].map((shard) => namesOf(inShard(entries, parseShard(shard))))).toEqual(['abfh', 'cdeg']);
});

test.each(['0/2', '3/2', '1', '1/0', 'a/b'])('%s is no shard', (shard) => {
  expect(() => parseShard(shard)).toThrow('--shard needs I/N');
});

test('--only takes names and lists, and refuses a slip', () => {
  expect(namesOf(named(entries, ['c, a', 'h']))).toBe('ach');
  expect(() => named(entries, ['z'])).toThrow('no repository "z"');
});

test('the time left goes by the repositories that took time', () => {
  let now = 0;
  const word = corpusProgress(10, () => now);
  now = 60_000;
  const outcomes = [{ status: 'unchanged' }, { status: 'scanned' }];
  expect(word({ outcomes, cloning: 2, files: 70 })).toBe(
    '2 of 10 repositories · cloning 2 · 70 files read · about 8 min left',
  );
});
