import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI } from '../../../support/cli.js';
import { makeProject } from './project.js';
import { read, standIns } from './stand-ins.js';

const textOf = (root, name) => readFileSync(join(root, name), 'utf8');
const saved = (root) => JSON.parse(textOf(root, 'useless-read.json'));
const counts = (root) => Object.fromEntries(saved(root).map(({ file, reads }) => [file, reads.length]));

test('a scan is read, and whatever the model says stays text', async () => {
  const symptom = '\x1b[2J<img src=x>\n# Title | [a](b)';
  const answers = [read(80, 'delete', { symptom }), read(60, 'delete', { symptom }), read(10, 'keep')];
  const { useless } = standIns({ '*': answers.map((reply) => ({ reply })) });
  const { root } = makeProject();
  const run = await useless(
    root,
    'read',
    '--file',
    './b.test.js',
    '--reads',
    '3',
    '--concurrency',
    '12',
    '--md',
    'r.md',
  );
  expect(run).toMatchObject({ status: 0, stderr: '' });
  expect(saved(root)).toMatchObject([{ file: 'b.test.js', rating: 60, verdict: 'delete', disagree: true, errors: [] }]);
  for (const report of [run.stdout, textOf(root, 'r.md')]) {
    expect(report).toContain('| 60 | delete (disagree) | `b.test.js` |');
    expect(report).toMatch(/u001b\\\[2J&lt;img src=x>.*# Title \\\| \\\[a\\\]\(b\)/);
    expect(report).not.toContain('\x1b');
  }
});

test('later runs add to the file, through a link too, and make up what failed', async () => {
  const { useless, calls } = standIns({ 'b.test.js': [{ fail: 'Busy' }, { reply: read() }], '*': [{ reply: read() }] });
  const { root } = makeProject({ 'real.json': '' });
  symlinkSync('real.json', join(root, 'useless-read.json'));
  const first = await useless(root, 'read', '--scan', 'scan.json', '--min-score', '20');
  expect(first).toMatchObject({ status: 2, stderr: 'useless: b.test.js: the runner failed: Busy.\n' });
  expect((await useless(root, 'read', '--scan', 'scan.json', '--file', 'c.test.js')).status).toBe(0);
  expect(counts(root)).toEqual({ 'a.test.js': 1, 'b.test.js': 0, 'c.test.js': 1 });
  expect((await useless(root, 'read', '--scan', 'scan.json', '--top', '2')).status).toBe(0);
  expect(calls().map(({ file }) => file[0])).toEqual(['a', 'b', 'b', 'c']);
  expect(saved(root).flatMap(({ errors }) => errors)).toEqual([]);
  expect(lstatSync(join(root, 'useless-read.json')).isSymbolicLink()).toBe(true);
});

test('Ctrl-C keeps the finished reads, and leaves no folder behind', async () => {
  const { env, calls } = standIns({ 'a.test.js': [{ reply: read() }], '*': [{ hang: true }] });
  const { root } = makeProject();
  const us = spawn(process.execPath, [CLI, 'read', '--scan', 'scan.json', '--concurrency', '2'], { cwd: root, env });
  onTestFinished(() => us.kill());
  await vi.waitFor(() => expect(calls()).toHaveLength(3), 60_000);
  us.kill('SIGINT');
  expect(await once(us, 'exit')).toEqual([null, 'SIGINT']);
  expect(counts(root)).toEqual({ 'a.test.js': 1 });
  expect(calls().filter(({ cwd }) => existsSync(cwd))).toEqual([]);
});

test('a dry run shows exactly what is then sent, and starts and writes nothing', async () => {
  const { useless, calls } = standIns();
  const { root } = makeProject();
  const before = readdirSync(root);
  const args = ['read', '--scan', 'scan.json', '--top', '1', '--reads', '2', '--md', 'r.md'];
  const { stdout } = await useless(root, ...args, '--dry-run');
  expect([calls(), readdirSync(root)]).toEqual([[], before]);
  await useless(root, ...args);
  const [{ prompt }] = calls();
  expect(stdout).toContain(prompt);
  expect(stdout).toContain(`2 reads would send ${2 * prompt.length} characters`);
});

test.each([
  './model --stdin',
  "node 'my tools/run.cjs' --config=my\\ tools/c.json | node -e 'process.stdin.pipe(process.stdout)'",
])('the relative paths of --command %s are found', async (command) => {
  const { useless, bin } = standIns();
  const { root } = makeProject({
    // A file of the repository must not stand in for a program of the PATH.
    node: 'exit 9',
    'my tools/c.json': JSON.stringify(read()),
    'my tools/run.cjs': "console.log(require('fs').readFileSync(process.argv[2].split('=')[1], 'utf8'));",
  });
  symlinkSync(join(bin, 'model'), join(root, 'model'));
  const run = await useless(root, 'read', '--scan', 'scan.json', '--top', '1', '--command', command);
  expect(run).toMatchObject({ status: 0, stderr: '' });
  expect(saved(root)[0].reads).toEqual([read()]);
});

test.each([
  ['--out @/scan.json', 'Only a file of reads is added to'],
  ['--out @/add.js', 'Only a file of reads is added to'],
  ['--out @', 'not a regular file'],
  ['--out @/no/r.json', 'its folder does not exist'],
  ['--out @/r.json --md @/r.json', '--md and --out name the same file'],
  ['--out @/r.json --md @/scan.json', 'it is an input'],
  ['--out @/r.json --file ../x.test.js', 'lies outside the root'],
  ['--out @/r.json --file add.js', "not among the scan's test files"],
  ['--out @/r.json --mutation m.json', 'Give it to the scan'],
  ['--runner codex --command model', 'Give one'],
])('%s is refused before any read: %s', async (line, message) => {
  const { useless, calls } = standIns();
  const { root } = makeProject();
  const contents = () => [readdirSync(root), textOf(root, 'scan.json'), textOf(root, 'add.js')];
  const before = contents();
  const args = `--root @ --scan @/scan.json ${line}`.split(' ').map((arg) => arg.replace('@', root));
  const run = await useless(root, 'read', ...args);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(run.stderr).not.toContain('internal error');
  expect([calls(), contents()]).toEqual([[], before]);
});
