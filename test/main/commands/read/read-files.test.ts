import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readFiles } from '../../../../src/main/commands/read/read-files.js';
import { commandRunner, RUNNERS } from '../../../../src/main/commands/read/runners.js';
import { makeProject, ROWS } from './project.js';
import { read, standIns } from './stand-ins.js';

function setUp(script) {
  const programs = standIns(script);
  const repo = makeProject();
  vi.stubEnv('PATH', programs.bin);
  vi.stubEnv('CODEX_HOME', repo.root);
  onTestFinished(() => vi.unstubAllEnvs());
  const run = (options) => readFiles({ root: repo.root, rows: [ROWS[0]], runner: RUNNERS.claude(), ...options });
  return { ...programs, repo, run };
}

const EACH_RUNNER = [
  [
    'claude',
    () => RUNNERS.claude('m'),
    '-p --output-format json --tools  --disallowedTools mcp__* --setting-sources user --model m --strict-mcp-config --no-session-persistence --settings {"disableAllHooks":true}',
  ],
  [
    'codex',
    () => RUNNERS.codex('m'),
    'exec --json -s read-only --skip-git-repo-check --model m --ephemeral --ignore-user-config -c features.apps=false -c features.plugins=false -c features.hooks=false -c features.shell_tool=false -c features.view_image=false -c web_search="disabled" -',
  ],
  ['model', () => commandRunner("model --stdin 'a b'", 'm'), '--stdin a b'],
];

test.each(EACH_RUNNER)(
  '%s is fed on stdin in an empty folder, and a failure costs one file',
  async (name, runner, args) => {
    const { run, calls, repo } = setUp({
      'a.test.js': [{ fail: 'Not logged in' }],
      '*': [{ reply: read(70, 'fold') }],
    });
    const [a, b] = await run({ runner: runner(), rows: ROWS.slice(0, 2), concurrency: 1 });
    expect(a).toMatchObject({
      reads: [],
      rating: null,
      verdict: null,
      errors: [expect.stringContaining('Not logged in')],
    });
    expect(b).toMatchObject({ file: 'b.test.js', score: 30, reads: [read(70, 'fold')], rating: 70, errors: [] });
    const [, call, ...more] = calls();
    expect(more).toEqual([]);
    expect({ ...call, args: call.args.join(' ') }).toMatchObject({ name, args, entries: [], model: 'm' });
    expect(call.prompt).toContain('1| export const add');
    expect([call.cwd.startsWith(repo.root), existsSync(call.cwd)]).toEqual([false, false]);
  },
);

test('claude loads no plugin and attaches no file that a test mentions', async () => {
  const { run, calls } = setUp();
  await run({});
  expect(calls()[0].switches).toEqual(['SAFE_MODE', 'DISABLE_ATTACHMENTS']);
});

test('the flags that isolate a runner are no part of the question, so stored reads still count', async () => {
  const { run, calls } = setUp();
  const args = ['-p', '--output-format', 'json', '--tools', '', '--disallowedTools', 'mcp__*'];
  const bare = { command: 'claude', args: [...args, '--setting-sources', 'user'], extract: RUNNERS.claude().extract };
  expect(await run({ stored: await run({ runner: bare }) })).toMatchObject([{ reads: [read()] }]);
  expect(calls()).toHaveLength(1);
});

test("codex keeps the user's provider, and nothing else of the user's settings", () => {
  const { repo } = setUp();
  const config = [
    '\ufeffmodel = "big"',
    'profile = "work"',
    'notify = ["say"]',
    '[profiles.work]',
    'model_provider = "in.house"',
    '[mcp_servers.tickets]',
    'command = "tickets"',
    '[model_providers."in.house"]',
    'base_url = "https://models.example/v1"',
    'query_params = { version = "2" }',
    'request_max_retries = 2',
  ].join('\r\n');
  repo.write({ 'config.toml': config });
  expect(RUNNERS.codex().args.slice(-8).join(' ')).toBe(
    'web_search="disabled" -c model="big" -c model_provider="in.house" -c model_providers={"in.house"={"base_url"="https://models.example/v1","query_params"={"version"="2"},"request_max_retries"=2}} -',
  );
  repo.write({ 'config.toml': `${config}\nexperimental_bearer_token = "HUSH"` });
  expect(() => RUNNERS.codex()).toThrow('would show on its command line');
  repo.write({ 'config.toml': 'token = "HUSH' });
  expect(() => RUNNERS.codex()).toThrow(/not valid TOML at line 1\.$/);
});

test('a malformed reply is asked for once more, and only once', async () => {
  const { run, calls } = setUp({ 'a.test.js': [{ reply: read(500) }, { reply: read(50) }], '*': [{ reply: 'No.' }] });
  const [a, b] = await run({ rows: ROWS.slice(0, 2) });
  expect(a).toMatchObject({ rating: 50, errors: [] });
  expect(b.errors).toEqual(['the reply was malformed twice: it holds no JSON object. It ended: No']);
  expect(calls().map(({ prompt }) => /could not be used \((\w+)/.exec(prompt)?.[1])).toEqual([
    undefined,
    'rating',
    undefined,
    'it',
  ]);
});

test.each([
  [{}, { rating: null, errors: ['the runner timed out after 300 s'] }],
  [{ reply: read(20) }, { rating: 20, errors: [] }],
])('a runner that hangs after %j is ended', async (step, outcome) => {
  const { run, calls, isHanging } = setUp({ '*': [{ ...step, hang: true }] });
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const reading = run({});
  await vi.waitFor(() => expect(isHanging()).toBe(true), 60_000);
  const [timeUp] = timers.mock.calls.find(([, delay]) => delay === 300_000);
  timeUp();
  expect(await reading).toMatchObject([outcome]);
  expect(() => process.kill(calls()[0].pid, 0)).toThrow('ESRCH');
});

test('stored reads are reused for the same prompt and model, and kept aside for any other', async () => {
  const { run, calls, repo } = setUp({ '*': [10, 20, 30, 40, 50].map((rating) => ({ reply: read(rating) })) });
  let stored = [];
  const ratings = async (options) => {
    stored = await run({ stored, concurrency: 1, ...options });
    return stored[0].reads.map(({ rating }) => rating);
  };
  expect(await ratings({})).toEqual([10]);
  expect(await ratings({ reads: 3 })).toEqual([10, 20, 30]);
  expect(await ratings({ runner: RUNNERS.claude('other') })).toEqual([40]);
  expect(await ratings({ reads: 2 })).toEqual([10, 20, 30]);
  repo.write({ 'add.js': 'export const add = (a, b) => b + a;\n' });
  expect(await ratings({})).toEqual([50]);
  expect(stored[0].earlier.map(({ reads }) => reads.length)).toEqual([1, 3]);
  expect(calls()).toHaveLength(5);
});

test('a runner of your own may be a relative path, and may leave the prompt unread', async () => {
  const { run, bin } = setUp({ '*': [{ reply: [read(33)] }] });
  const log = vi.fn();
  const runner = { command: relative('.', join(bin, 'model')), args: [], extract: (out) => out.replace('33', '44') };
  expect(await run({ runner, log })).toMatchObject([{ rating: 44 }]);
  expect(log.mock.calls).toEqual([['Read 1 of 1: a.test.js: 44 keep']]);
  expect(await run({ runner: commandRunner(`echo '${JSON.stringify(read(5))}'`) })).toMatchObject([{ rating: 5 }]);
});

test('when a result cannot be saved, no more reads are bought', async () => {
  const { run, calls } = setUp();
  const onResult = () => {
    throw new Error('disk full');
  };
  await expect(run({ rows: ROWS, concurrency: 1, onResult })).rejects.toThrow('disk full');
  expect(calls()).toHaveLength(1);
});

test('a missing program, a temporary folder in the repository and no reads are refused', async () => {
  const { run, repo, calls } = setUp();
  await expect(run({ runner: { ...RUNNERS.claude(), command: 'absent' } })).rejects.toThrow('absent is not installed');
  await expect(run({ reads: 0 })).rejects.toThrow('reads needs a whole number');
  vi.stubEnv('TMPDIR', repo.root);
  await expect(run({})).rejects.toThrow('it is inside the scanned repository');
  expect(calls()).toEqual([]);
});
