import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openCheckout } from '../../../../src/main/checkout/checkout.js';
import { ignoredIn } from '../../../../src/main/commands/read/ignored.js';
import { makeRepo } from '../../../support/repo.js';
import { standIns } from './stand-ins.js';

const SECRET = 'export const secret = "HUSH";\n';
const testOf = (...modules: string[]) =>
  modules
    .map((path, n) => `import { secret as s${n} } from '${path}';\ntest('${n}', () => expect(s${n}).toBeDefined());\n`)
    .join('');

afterEach(() => vi.unstubAllEnvs());

function stubHome(files = {}) {
  const { root } = makeRepo(files, { git: false });
  for (const name of ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL']) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', root);
}

test('without git, the rules leave the files that git would', async () => {
  stubHome({
    '.gitconfig': '[include]\n\tpath = more\n',
    more: '[core]\n\texcludesfile = "~/my rules" # mine\n',
    'my rules': '*.mine.js\n',
  });
  const sources =
    'a a.mine b.mine private build/a src/build Build/a src/key src/deep/key src/a.gen src/b.gen gen/b.gen';
  const { root, write } = makeRepo({
    ...Object.fromEntries(sources.split(' ').map((name) => [`${name}.js`, ''])),
    '.gitignore': '\ufeffbuild/\r\n*.gen.js\r\n!b.mine.js\r\n/gen\r\n',
    'src/.gitignore': '/key.js\n!b.gen.js\n',
    'gen/.gitignore': '!b.gen.js\n',
  });
  write({ '.git/info/exclude': 'private.js\n' });
  const checkout = await openCheckout(root);
  const isIgnored = ignoredIn({ ...checkout, isGit: false });
  const all = sources.split(' ').map((name) => `${name}.js`);
  expect(all.filter((path) => !isIgnored(path))).toEqual(all.filter((path) => checkout.files.has(path)));
  expect(all.filter(isIgnored)).toHaveLength(6);
});

test("a linked worktree has its repository's excludes, and the default global file counts", async () => {
  stubHome({ '.config/git/ignore': 'notes.js\n' });
  const { root, git, write } = makeRepo({ 'a.js': '' }, { commit: true });
  write({ '.git/info/exclude': 'private.js\n' });
  git('worktree', 'add', 'linked');
  const isIgnored = ignoredIn({ ...(await openCheckout(join(root, 'linked'))), isGit: false });
  expect(['a.js', 'private.js', 'notes.js'].filter(isIgnored)).toEqual(['private.js', 'notes.js']);
});

test.each([
  ['git is absent', true, (_, bin) => rmSync(join(bin, 'git'))],
  ['git refuses the repository', true, ({ write }) => write({ '.git/config': '[broken' })],
  ['there is no repository', false, () => {}],
])('no ignored file is sent when %s', async (_, git, spoil) => {
  const repo = makeRepo(
    {
      '.gitignore': 'local*\n',
      'app/local.js': SECRET,
      'app/local.test.js': `// HUSH\n${testOf('./open.js')}`,
      'app/open.js': 'export const secret = "OPEN";\n',
      'app/a.test.js': testOf('./local.js', './link.js', './open.js'),
    },
    { git },
  );
  symlinkSync('local.js', join(repo.root, 'app/link.js'));
  const { useless, bin } = standIns();
  spoil(repo, bin);
  const { status, stdout } = await useless(repo.root, 'read', '--root', 'app', '--dry-run');
  expect([status, stdout.includes('OPEN'), stdout.includes('HUSH')]).toEqual([0, true, false]);
});

test('nothing is sent from a root that is itself ignored', async () => {
  const { root } = makeRepo({ '.gitignore': 'scratch/', 'scratch/a.test.js': testOf('./a.js') });
  const run = await standIns().useless(root, 'read', '--root', 'scratch', '--dry-run');
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('ignored files are never sent') });
});
