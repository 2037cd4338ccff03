import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { checkOutputs } from '../../../src/main/commands/command.js';
import type { Output } from '../../../src/main/commands/output-guard.js';
import { save } from '../../../src/main/system/write-output.js';
import { CLI, spawnUseless, useless } from '../../support/cli.js';
import { type Files, makeRepo } from '../../support/repo.js';

const TEST = "test('adds', () => {\n  add(1, 2);\n});\n";
const BUILT_WRITER = new URL('../../../dist/main/system/write-output.js', import.meta.url);

function folder(files: Files = {}, options = { git: false, commit: false }) {
  const repo = makeRepo(files, options);
  const at = (path: string) => join(repo.root, path);
  return { ...repo, at, text: (path: string) => readFileSync(at(path), 'utf8'), names: () => readdirSync(repo.root) };
}

describe('a save', () => {
  test('that fails half way leaves the old file and nothing else', async () => {
    const { at, text, names } = folder({ 'out.json': 'old' });
    function* failing() {
      yield 'half';
      throw new Error('no more rows');
    }
    await expect(save(at('out.json'), failing())).rejects.toThrow('no more rows');
    await expect(save(at('new.json'), failing())).rejects.toThrow('no more rows');
    expect([text('out.json'), names()]).toEqual(['old', ['out.json']]);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)('that %s ends leaves the old file alone', async (signal) => {
    const { root, text, names } = folder({ 'out.json': 'old' });
    const program = `import { save } from '${BUILT_WRITER}';
      await save('out.json', (async function* () {
        yield 'half';
        console.log('writing');
        await new Promise((resume) => setTimeout(resume, 60_000));
      })());`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', program], { cwd: root });
    await once(child.stdout, 'data');
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([null, signal]);
    expect([text('out.json'), names()]).toEqual(['old', ['out.json']]);
  });

  test('that runs out of room leaves the old baseline', () => {
    const old = '{ "version": 1, "findings": [] }\n';
    const tests = Array.from({ length: 200 }, (_, index) => TEST.replace('adds', `adds ${index}`)).join('');
    const { root, text, names } = folder({ 'a.test.js': tests, 'b.json': old });
    const limited = ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, CLI];
    const run = spawnSync('sh', [...limited, 'audit', '--root', '.', '--write-baseline', 'b.json'], { cwd: root });
    expect([run.status, `${run.stderr}`]).toEqual([2, 'useless: cannot write b.json: file too large.\n']);
    expect([text('b.json'), names()]).toEqual([old, ['a.test.js', 'b.json']]);
  });

  test('keeps a mode, and writes through links, even one to a missing file', async () => {
    const { at, text } = folder({ 'kept/out.json': 'old' });
    chmodSync(at('kept/out.json'), 0o660);
    symlinkSync('kept/out.json', at('link.json'));
    symlinkSync('kept/new.json', at('dangling.json'));
    await save(at('link.json'), ['one']);
    await save(at('dangling.json'), [Buffer.from('two')]);
    expect([text('kept/out.json'), text('kept/new.json')]).toEqual(['one', 'two']);
    expect(statSync(at('kept/out.json')).mode & 0o777).toBe(0o660);
    expect(['link.json', 'dangling.json'].map((link) => lstatSync(at(link)).isSymbolicLink())).toEqual([true, true]);
  });

  test('writes into a FIFO', async () => {
    const { at } = folder();
    execFileSync('mkfifo', [at('pipe')]);
    await checkOutputs([{ flag: '--json', path: at('pipe'), kind: 'rows' }]);
    const [received] = await Promise.all([readFile(at('pipe'), 'utf8'), save(at('pipe'), ['a', 'b'])]);
    expect([received, statSync(at('pipe')).isFIFO()]).toEqual(['ab', true]);
  });

  test('to /dev/stdout comes before the report, in a pipe and in a redirected file', () => {
    const { root, text } = folder({ 'a.test.js': TEST, log: 'before\n' });
    const piped = spawnUseless(root, '--json', '/dev/stdout').stdout;
    expect(piped).toMatch(/^\[\n.*"weakExpects".*\n\]\n.*1 test file/s);
    spawnSync('sh', ['-c', '"$@" >> log', 'sh', process.execPath, CLI, '--json', '/dev/stdout'], { cwd: root });
    expect(text('log')).toBe(`before\n${piped}`);
  });
});

describe('the guard', () => {
  const check = (path: string, kind: Output['kind'] = 'rows') => checkOutputs([{ flag: '--json', path, kind }]);
  const MUTANTS = JSON.stringify({ files: { 'a.js': { mutants: [] } } });

  test.each([
    ['test/a.test.js', 'it is a test or a source file'],
    ['pkg/__init__.py', 'it is a test or a source file'],
    ['link.json', 'it is a test or a source file'],
    ['hard.json', 'it is a hard link'],
    ['useless.config.json', 'it is a project file'],
    ['new/package.json', 'it is a project file'],
    ['new/.env', 'it is a project file'],
    ['new/Cart.vue', 'useless did not write it'],
    ['test/fixtures/cart.json', 'useless did not write it'],
    ['data/prices.json', 'it belongs to a git repository'],
    ['.git/HEAD', "it is one of git's own files"],
    ['new/accepted.json', 'it holds a baseline, not the rows of a scan'],
    ['new/mutants.json.gz', 'it holds a mutation report'],
  ])('keeps %s', async (path, cause) => {
    const tracked = { 'test/a.test.js': TEST, 'pkg/__init__.py': '', 'useless.config.json': '{}' };
    const { at, write } = folder({ ...tracked, 'data/prices.json': '[1]' }, { git: true, commit: true });
    write({
      'new/package.json': '{}',
      'new/.env': 'KEY=1',
      'test/fixtures/cart.json': '[1]',
      'new/Cart.vue': '<template />',
      'new/accepted.json': '\ufeff{\r\n  "version": 1,\r\n  "findings": []\r\n}',
      'new/mutants.json.gz': gzipSync(MUTANTS),
    });
    symlinkSync('test/a.test.js', at('link.json'));
    linkSync(at('test/a.test.js'), at('hard.json'));
    await expect(check(at(path))).rejects.toThrow(cause);
  });

  test("keeps the user's own page, notes and empty module outside git", async () => {
    const { at } = folder({ 'index.html': '<!DOCTYPE html>\n<p>Shop', 'notes.md': '# Ideas', '__init__.py': '' });
    await expect(check(at('index.html'), 'page')).rejects.toThrow('useless did not write it');
    await expect(check(at('notes.md'), 'reads-markdown')).rejects.toThrow('useless did not write it');
    await expect(check(at('__init__.py'), 'database')).rejects.toThrow('it is a test or a source file');
  });

  test('lets a scratch file, an empty file and a tracked output of the same kind be replaced', async () => {
    const { at, write } = folder({ 'mutants.gz': gzipSync(MUTANTS) }, { git: true, commit: true });
    write({ 'out.json': 'scratch', 'tmp.x8Zq': '' });
    const checks = [check(at('out.json')), check(at('tmp.x8Zq')), check(at('mutants.gz'), 'mutation-report')];
    await expect(Promise.all(checks)).resolves.toHaveLength(3);
  });

  test('tells one file under two spellings, before it exists', async () => {
    const { at } = folder({ 'real/timings.json': '{}' });
    symlinkSync('real', at('alias'));
    symlinkSync('real/out', at('dangling'));
    const both = (first: string, second: string, kind: Output['kind'] = 'rows') =>
      checkOutputs([
        { flag: '--first', path: at(first), kind },
        { flag: '--html', path: at(second), kind: 'page' },
      ]);
    await expect(both('real/out', 'alias/out')).rejects.toThrow('--html and --first name the same file');
    await expect(both('dangling', 'real/out')).rejects.toThrow('name the same file');
    await expect(both('real/db', 'alias/db.wal', 'database')).rejects.toThrow('name the same file');
    await expect(both('real/out', 'alias/other')).resolves.toBeUndefined();
    const overInput = checkOutputs(
      [{ flag: '--json', path: at('alias/timings.json'), kind: 'rows' }],
      [at('real/timings.json')],
    );
    await expect(overInput).rejects.toThrow('it is an input of this run');
  });

  test('stops a scan with exit 2, and lets it replace its own committed outputs', async () => {
    const { root, commit, text } = folder({ 'test/a.test.js': TEST }, { git: true, commit: true });
    expect(await useless(root, '--json', 'test/a.test.js')).toEqual({
      status: 2,
      stdout: '',
      stderr: 'useless: cannot write test/a.test.js: it is a test or a source file. Give --json another file.\n',
    });
    expect(text('test/a.test.js')).toBe(TEST);
    expect((await useless(root, '--json', 'rows', '--html', 'page')).status).toBe(0);
    commit();
    expect((await useless(root, '--json', 'rows', '--html', 'page')).status).toBe(0);
    expect((await useless(root, '--json', 'page')).stderr).toContain('it holds an HTML report');
  });
});
