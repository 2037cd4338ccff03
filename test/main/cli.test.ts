import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { useless, uselessJson } from '../support/cli.js';
import { makeRepo } from '../support/repo.js';
import { filesOf, SHOP } from './commands/scan/shop.js';

const INPUTS = {
  'cut.json': '{"cost": ',
  'typo.json': '{"costs": 1}',
  'negative.json': '{"cost": -1}',
  'text.json': '{"cost": "1"}',
  'good.json': '{"cost": 1}',
};

test.each([
  ['--frob', 'unknown option --frob'],
  ['-x', 'unknown option -x'],
  ['--no-top', 'unknown option --no-top'],
  ['--top 1 --top.x 2', 'unknown option --top.x'],
  ['--constructor', 'unknown option --constructor'],
  ['scna', 'unknown command or argument "scna"'],
  ['scan src', 'unexpected argument "src". A folder goes after --root'],
  ['--per-test src', '"src"'],
  ['-- src', '"src"'],
  ['--per-test=no', '--per-test takes no value'],
  ['--top', '--top needs a value'],
  ['--root=', '--root needs a value'],
  ['--json --per-test', '--json needs a value'],
  ['--top ten', '--top needs a whole number, got "ten". Use --top 0 for every row.'],
  ['--top -1', 'got "-1"'],
  ['--top 1e3', 'got "1e3"'],
  ['--top 1 --top 2', '--top takes one value, got "1" and "2"'],
  ['--min-score 101', '--min-score needs a number from 0 to 100'],
  ['--jobs 0', '--jobs needs a whole number from 1 up'],
  ['--format xml', '--format needs md or json, got "xml"'],
  ['--standalone', '--standalone needs a --pattern'],
  ['--root nowhere', 'nowhere: no such file'],
  ['--root a\nb\x1b', 'a\\nb\\u001b'],
  ['--since main', '--since needs git history'],
  ['--timings cut.json', 'cut.json is not valid JSON'],
  ['--weights cut.json', 'cut.json is not valid JSON'],
  ['--weights typo.json', 'typo.json cannot be used. "costs" is not a component'],
  ['--weights negative.json', 'weight of cost'],
  ['--weights text.json', 'text.json is malformed at cost'],
  ['--root nowhere --json no/all.json', 'cannot write no/all.json: its folder does not exist'],
  ['--json .', 'cannot write .: it is a folder'],
  ['--weights good.json --json ./good.json', 'it is an input of this run'],
])('%j is refused in one line', async (args, cause) => {
  const { status, stdout, stderr } = await useless(makeRepo(INPUTS, { git: false }).root, ...args.split(' '));
  expect(stderr).toContain(cause);
  expect(stderr).toMatch(/^useless: .*\n$/);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
});

test('a failed run leaves the --json path as it was', async () => {
  const { root } = makeRepo({ 'old.json': '[1]' });
  for (const path of ['old.json', 'new.json']) await useless(root, '--root', 'nowhere', '--json', path);
  expect(readFileSync(join(root, 'old.json'), 'utf8')).toBe('[1]');
  expect(existsSync(join(root, 'new.json'))).toBe(false);
});

test.each(['007', '1e3', '-old', 'scan', 'my café'])('the folder %j keeps its name', async (folder) => {
  const { root } = makeRepo({ [`${folder}/a.test.js`]: SHOP['test/mail.test.js'] });
  expect(filesOf((await uselessJson(root, `--root=${folder}`)).rows)).toEqual(['a.test.js']);
});

test('scan is the default command', async () => {
  const { root } = makeRepo(SHOP);
  expect(await useless(root, 'scan', '--top', '1')).toEqual(await useless(root, '--top', '1'));
});

test('--version prints the version alone', async () => {
  expect(await useless('.', '--version')).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
});

test('--help lists the options of a command', async () => {
  const { status, stdout } = await useless('.', 'scan', '--help');
  expect(status).toBe(0);
  expect(stdout).toMatch(/--top <n> +Rows to show/);
});
