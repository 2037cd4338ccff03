import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { obtainCheckout } from '../../../../src/main/commands/bench/checkouts.js';
import { forTransport, redact, remoteKey, withoutCredentials } from '../../../../src/shared/clone-url.js';
import { makeRepo } from '../../../support/repo.js';
import { SHOP } from '../scan/shop.js';
import { filesWith, scratch, served, update, withStore } from './support.js';

describe('a URL', () => {
  test.each([
    'https://hush@example.com/a.git',
    'https://hu/sh@example.com/a.git',
    'https://me:hu/sh@example.com/a.git',
    'https://me:123/hush@example.com/a.git',
    'https://me:hush/@example.com/a.git',
    'https://me:a@hu/sh@example.com/a.git',
    'https://me:h?u#s h@example.com/a.git',
    'https://me@mail.org:hu%2Fsh@example.com/a.git',
    'https://example.com/a.git?token=hush&user=me@mail.org',
    'https://me:hush@example.com/a.git#hush',
  ])('like %s is shown without its secret', (url) => {
    expect(withoutCredentials(url)).toBe('https://example.com/a.git');
    expect(new URL(forTransport(url)).host).toBe('example.com');
  });

  test.each([
    'https://example.com/@scope/a.git',
    'https://example.com:8443/a@b/c',
    'http://server/@my.scope/a',
    'http://[::1]:3000/a@v1.2',
    'ssh://git@example.com:2222/a',
    'git@example.com:a/b.git',
    'file:///srv/a@b/c',
  ])('like %s has none, and stays as it is', (url) => {
    expect([withoutCredentials(url), forTransport(url)]).toEqual([url, url]);
  });

  test.each([
    ['ssh://me:hush@example.com/a', 'ssh://me@example.com/a'],
    ['me:hush@example.com:a', 'me@example.com:a'],
    ['https://me:hush/a', 'https://…'],
  ])('like %s becomes %s', (url, shown) => expect(withoutCredentials(url)).toBe(shown));

  test('loses its secret however a message quotes it', () => {
    const url = 'https://bot:hu%2Fsh1@example.com/a?key=quiet';
    expect(redact("unable to access 'https://example.com/a?key=quiet/': 403", url)).toBe(
      "unable to access 'https://example.com/a': 403",
    );
    expect(redact('the robot says that quiet or hu%2Fsh1 expired', url)).toBe('the robot says that … or … expired');
  });

  test('names one remote in any spelling', () => {
    const spellings = ['https://t@Example.com/a/b.git/', 'git@example.com:a/b', 'ssh://git@example.com:22/a/b.git'];
    expect(new Set(spellings.map(remoteKey))).toEqual(new Set(['example.com/a/b']));
  });
});

/** Serves a repository to requests whose password, user name or query holds the secret. Git puts its path after a query. */
function guarded(origin, secret) {
  return served((request, response) => {
    const credentials = Buffer.from(request.headers.authorization?.slice(6) ?? '', 'base64').toString();
    if (!`${credentials} ${request.url}`.includes(secret)) {
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    }
    const isListing = request.method === 'GET';
    const args = ['upload-pack', '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), origin.root];
    const git = spawn('git', args, { env: { ...process.env, GIT_PROTOCOL: 'version=2' } });
    response.writeHead(200, {
      'content-type': `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`,
    });
    if (!isListing) request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
}

const FORMS = [
  ['http://HOST?token=hush', 'hush'],
  ['http://hush@HOST', 'hush:'],
  ['http://me:hush/a@b:c@HOST', 'me:hush/a@b:c'],
  ['http://me:hush%2F100%@HOST#hush', 'me:hush/100%'],
];

test.each(FORMS)('%s is cloned and fetched again, and its secret is kept nowhere', async (form, secret) => {
  const origin = makeRepo(SHOP);
  const commits = [origin.commit(), origin.commit().slice(0, 9), undefined];
  const url = form.replace('HOST', await guarded(origin, secret));
  const folder = scratch();
  await withStore(join(folder, 'a.duckdb'), async (store) => {
    for (const commit of commits) {
      await update(store, { shop: { root: join(folder, 'shop'), url, commit } });
      expect(await store.repos.list()).toMatchObject([
        { failure: null, commit: expect.stringContaining(commit ?? '') },
      ]);
      expect(filesWith(folder, 'hush')).toEqual([]);
    }
  });
});

test.each(FORMS)('%s is refused by its host, and the failure keeps no secret', async (form) => {
  const host = await served((request, response) =>
    response.writeHead(404, { 'content-type': 'text/plain' }).end(`no ${request.url}`),
  );
  const [url, root] = [form.replace('HOST', host), join(scratch(), 'shop')];
  const repos = await withStore(undefined, (store) =>
    update(store, { shop: { root, url } }).then(() => store.repos.list()),
  );
  expect(repos).toMatchObject([{ url: `http://${host}`, failure: expect.stringContaining('not found') }]);
  expect(JSON.stringify(repos)).not.toContain('hush');
});

test.each(['corpus', 'bench'])('%s takes the secret out of a clone that version 0.1.0 made', async (command) => {
  const origin = makeRepo(SHOP, { commit: true });
  const url = `http://me:hush@${await guarded(origin, 'hush')}?token=hush`;
  const folder = makeRepo({}, { git: false });
  const root = join(folder.root, 'shop');
  folder.git('init', 'shop');
  folder.git('-C', root, 'remote', 'add', 'origin', url);
  // The server runs in this process, so this one git cannot be waited for synchronously.
  await text(spawn('git', ['fetch', '--depth=1', 'origin', 'HEAD'], { cwd: root }).stderr);
  folder.git('-C', root, 'checkout', '--detach', 'FETCH_HEAD');
  expect(filesWith(root, 'hush').sort()).toEqual([join('.git', 'FETCH_HEAD'), join('.git', 'config')]);

  vi.stubEnv('USELESS_CORPUS', folder.root);
  const obtain = (commit?) =>
    command === 'corpus'
      ? withStore(undefined, (store) => update(store, { shop: { root, url, commit } }))
      : obtainCheckout({ name: 'shop', root: 'shop', mutation: '', url, commit }, { path: 'bench.json', cases: [] });
  await obtain();
  expect(filesWith(root, 'hush')).toEqual([]);
  const later = origin.commit();
  await obtain(later);
  expect([folder.git('-C', root, 'rev-parse', 'HEAD'), filesWith(root, 'hush')]).toEqual([later, []]);
});
