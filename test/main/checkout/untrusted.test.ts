import { chmodSync, existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { readChurn } from '../../../src/main/checkout/churn.js';
import { changedSince } from '../../../src/main/checkout/since.js';
import { makeRepo, type Repo } from '../../support/repo.js';

/** A program that only records that it ran. */
function makeWitness() {
  const { root } = makeRepo({ 'post-index-change': '#!/bin/sh\ntouch "$0.ran"\nexit 1\n' }, { git: false });
  const program = join(root, 'post-index-change');
  chmodSync(program, 0o755);
  return { root, program, hasRun: () => existsSync(`${program}.ran`) };
}

function makeEdited() {
  const repo = makeRepo({ '.gitattributes': '*.js filter=x.y diff=x\n', 'a.js': '1', 'b.js': '1' }, { commit: true });
  repo.write({ 'a.js': '2' });
  repo.commit();
  repo.write({ 'a.js': '3' });
  utimesSync(join(repo.root, 'b.js'), 1, 1);
  return repo;
}

async function readEverything(root: string) {
  const checkout = await openCheckout(root);
  const churn = await readChurn(checkout, [{ file: 'a.js', source: null }]);
  return { commits: churn.get('a.js')?.testCommits, changed: [...(await changedSince(checkout, 'HEAD~1')).paths] };
}

/** Shows that the setting under test would start the program, were it not switched off. */
function runPlainGit(repo: Repo, ...args: string[]) {
  try {
    repo.git(...args);
  } catch {
    // The witness fails on purpose.
  }
}

it.each([
  'core.fsmonitor',
  'core.hooksPath',
  'diff.external',
  'diff.x.textconv',
  'filter.x.y.clean',
  'filter.x.y.process',
])('starts no program from %s', async (key) => {
  const [repo, witness] = [makeEdited(), makeWitness()];
  repo.git('config', key, key === 'core.hooksPath' ? witness.root : witness.program);
  if (key.startsWith('filter')) repo.git('config', 'filter.x.y.required', 'true');

  expect(await readEverything(repo.root)).toEqual({ commits: 2, changed: ['a.js'] });
  expect(witness.hasRun()).toBe(false);
  runPlainGit(repo, 'diff', 'HEAD');
  expect(witness.hasRun()).toBe(true);
});

it('refuses a filter whose name cannot be overridden', async () => {
  const [repo, witness] = [makeEdited(), makeWitness()];
  repo.write({ '.gitattributes': '*.js filter=a=b\n' });
  repo.git('config', 'filter.a=b.clean', witness.program);
  await expect(readEverything(repo.root)).rejects.toThrow('cannot switch off the git setting "filter.a=b"');
  expect(witness.hasRun()).toBe(false);
});

it('checks no signature', async () => {
  const [repo, witness] = [makeEdited(), makeWitness()];
  const signature = '\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n';
  repo.write({ '.git/signed': `${repo.git('cat-file', 'commit', 'HEAD').replace('\n\n', signature)}\n` });
  repo.git('update-ref', 'HEAD', repo.git('hash-object', '-w', '-t', 'commit', '.git/signed'));
  repo.git('config', 'log.showSignature', 'true');
  repo.git('config', 'gpg.program', witness.program);

  expect(await readEverything(repo.root)).toEqual({ commits: 2, changed: ['a.js'] });
  expect(witness.hasRun()).toBe(false);
  runPlainGit(repo, 'log');
  expect(witness.hasRun()).toBe(true);
});

it("starts no program from a submodule's configuration", async () => {
  const [repo, witness] = [makeEdited(), makeWitness()];
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', makeEdited().root, 'sub');
  repo.commit();
  repo.git('-C', 'sub', 'config', 'filter.x.y.clean', witness.program);
  utimesSync(join(repo.root, 'sub/b.js'), 1, 1);

  await readEverything(repo.root);
  expect(witness.hasRun()).toBe(false);
  runPlainGit(repo, 'status');
  expect(witness.hasRun()).toBe(true);
});

function makePartialClone(filter: string, uploadPack: string) {
  const [origin, clone] = [makeEdited(), makeRepo({}, { git: false })];
  origin.git('config', 'uploadpack.allowFilter', 'true');
  clone.git('clone', `--filter=${filter}`, `file://${origin.root}`, '.');
  clone.git('config', 'remote.origin.uploadpack', uploadPack);
  clone.git('config', 'protocol.file.allow', 'always');
  return clone;
}

it('reads a clone without old content, and fetches nothing', async () => {
  const witness = makeWitness();
  const clone = makePartialClone('blob:none', witness.program);
  expect(await readEverything(clone.root)).toEqual({ commits: 2, changed: ['a.js'] });
  expect(witness.hasRun()).toBe(false);
});

it('gives up on a clone without old trees sooner than fetch them', async () => {
  const witness = makeWitness();
  const clone = makePartialClone('tree:0', witness.program);
  const checkout = await openCheckout(clone.root);

  expect((await readChurn(checkout, [{ file: 'a.js', source: null }])).get('a.js')?.testCommits).toBe(null);
  await expect(changedSince(checkout, 'HEAD~1')).rejects.toThrow(/partial clone.*Run "git diff --stat \w+ HEAD"/);
  expect(witness.hasRun()).toBe(false);
  runPlainGit(clone, 'log', '--name-only');
  expect(witness.hasRun()).toBe(true);
});

it('does not let core.worktree widen the scan', async () => {
  const outer = makeRepo({ 'private.js': '', 'repo/a.js': '' });
  outer.git('init', 'repo');
  outer.git('-C', 'repo', 'config', 'core.worktree', outer.root);
  expect((await openCheckout(join(outer.root, 'repo'))).files).toEqual(new Set(['a.js']));
});

it('writes nothing', async () => {
  const { root } = makeEdited();
  const stamps = () => readdirSync(root, { recursive: true }).map((path) => [path, statSync(join(root, path)).mtimeMs]);
  const before = stamps();
  await readEverything(root);
  expect(stamps()).toEqual(before);
});
