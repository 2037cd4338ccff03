import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runProcess } from '../../../src/main/system/run-process.js';
import { makeRepo } from '../../support/repo.js';

const BUILT = new URL('../../../dist/main/system/run-process.js', import.meta.url).href;

/** The child leads a session of its own, and listens on a socket for as long as it lives. */
function makeFamily() {
  const { root } = makeRepo(
    {
      'child.cjs': "require('net').createServer().listen('alive', () => console.log('up'));",
      'parent.cjs': `const [mode] = process.argv.slice(2);
        const env = mode === 'bare' ? {} : process.env;
        const child = require('child_process').spawn(process.execPath, ['child.cjs'], { detached: true, env });
        child.stdout.on('data', () => { console.log('up'); if (mode === 'leave') process.exit(3); });`,
    },
    { git: false },
  );
  const knock = () => {
    const socket = connect(join(root, 'alive'));
    return once(socket, 'connect').finally(() => socket.destroy());
  };
  return { root, childEnds: () => vi.waitFor(() => expect(knock()).rejects.toThrow('ECONNREFUSED'), 20_000) };
}

test('a time-out ends a child in another process group, even one with an empty environment', async () => {
  const { root, childEnds } = makeFamily();
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const onOutput = () => vi.advanceTimersByTime(1000).useRealTimers();
  const result = await runProcess(process.execPath, ['parent.cjs', 'bare'], { cwd: root, timeoutMs: 1000, onOutput });
  expect(result).toEqual({ exitCode: null, timedOut: true, output: 'up\n' });
  await childEnds();
});

test('a child is ended when its parent leaves it behind', async () => {
  const { root, childEnds } = makeFamily();
  const result = await runProcess(process.execPath, ['parent.cjs', 'leave'], { cwd: root });
  expect(result).toEqual({ exitCode: 3, timedOut: false, output: 'up\n' });
  await childEnds();
});

test.each(['SIGINT', 'SIGTERM'])('%s ends the tree, and then us', async (signal) => {
  const { root, childEnds } = makeFamily();
  const script = `const { runProcess } = await import(${JSON.stringify(BUILT)});
    await runProcess(process.execPath, ['parent.cjs'], { cwd: '.', onOutput: console.log });`;
  const us = spawn(process.execPath, ['--input-type=module', '--eval', script], { cwd: root });
  await once(us.stdout, 'data');
  us.kill(signal);
  expect(await once(us, 'exit')).toEqual([null, signal]);
  await childEnds();
});

test('a missing program is one line', async () => {
  const running = runProcess('useless-no-such-program', [], { cwd: '.', whenMissing: 'Install it.' });
  await expect(running).rejects.toMatchObject({ name: 'InputError', message: 'Install it.' });
});

test('a time limit too long for a timer does not end the program at once', async () => {
  const result = await runProcess(process.execPath, ['--eval', 'console.log(1)'], { cwd: '.', timeoutMs: 2 ** 40 });
  expect(result).toEqual({ exitCode: 0, timedOut: false, output: '1\n' });
});
