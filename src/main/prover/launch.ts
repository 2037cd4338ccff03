/** One process of a runner: its job, a home of its own, its log, and the watchdog that ends it when it goes silent. */
import { closeSync, mkdirSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { parseIfJson } from '../system/read-input.js';
import { runProcess } from '../system/run-process.js';
import { type Identity, JOB_VARIABLE, type Job, type LogEntry } from './plugins/protocol.js';
import type { Command } from './runners.js';
import type { Workspace } from './workspace.js';

const POLL_MS = 100;
/** Added to a plugin's own limit, which it cannot enforce on code that never yields. */
const GRACE_MS = 3000;

export interface Launch {
  command: Command;
  job: Omit<Job, 'log'>;
  /** How long the process may be silent outside a run whose limit is known. */
  silenceMs: number;
  /** When the budget ends, in the terms of `Date.now`. */
  deadline: number;
  onEntry(entry: LogEntry): void;
}

export interface Ended {
  /** The runs that a process died in. */
  deaths: { test: Identity; fault: number }[];
  wasKilled: boolean;
  output: string;
}

export async function launch({ copy }: Workspace, { command, job, ...watch }: Launch): Promise<Ended> {
  // Short, since tests put sockets in their temporary folder, and a socket's path is limited to about 100 bytes.
  const folder = mkdtempSync(join(copy.state, '../'));
  const [home, temporary, log, jobFile] = ['home', 'tmp', 'log', 'job'].map((name) => join(folder, name)) as Paths;
  for (const made of [home, temporary]) mkdirSync(made);
  writeFileSync(jobFile, JSON.stringify({ ...job, log }));

  const running = new Map<string, Ended['deaths'][number]>();
  let silentUntil = Date.now() + watch.silenceMs;
  const reader = logReader(log, (entry) => {
    const limitMs = entry.is === 'running' ? entry.limitMs : null;
    silentUntil = Date.now() + (limitMs === null ? watch.silenceMs : 2 * limitMs + GRACE_MS);
    if (entry.is === 'begun') running.set(entry.test.key, { test: entry.test, fault: 0 });
    if (entry.is === 'running') Object.assign(running.get(entry.key) ?? {}, { fault: entry.fault });
    if (entry.is === 'result') running.delete(entry.result.key);
    watch.onEntry(entry);
  });
  const watchdog = new AbortController();
  const polling = setInterval(() => {
    reader.read();
    if (Date.now() > Math.min(silentUntil, watch.deadline)) watchdog.abort();
  }, POLL_MS);
  try {
    const { program, args, cwd } = command;
    const env = { ...command.env, ...privateFolders(home, temporary), PWD: cwd, [JOB_VARIABLE]: jobFile };
    const { output, timedOut } = await runProcess(program, args, { cwd, env, signal: watchdog.signal });
    reader.read();
    return { deaths: [...running.values()], wasKilled: timedOut, output };
  } finally {
    clearInterval(polling);
    reader.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  }
}

type Paths = [string, string, string, string];

function privateFolders(home: string, temporary: string): Command['env'] {
  const underHome = ['XDG_CONFIG_HOME', 'XDG_CACHE_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME'];
  return {
    ...Object.fromEntries(underHome.map((name) => [name, undefined])),
    ...{ HOME: home, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home },
    ...{ TMPDIR: temporary, TMP: temporary, TEMP: temporary },
  };
}

/** Follows a file that another process appends to. */
function logReader(path: string, onEntry: (entry: LogEntry) => void) {
  const file = openSync(path, 'w+');
  const [buffer, decoder] = [Buffer.alloc(2 ** 16), new StringDecoder()];
  let unfinished = '';
  return {
    read() {
      for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
        const lines = (unfinished + decoder.write(buffer.subarray(0, size))).split('\n');
        unfinished = lines.pop() ?? '';
        for (const entry of lines.map(parseIfJson)) if (entry) onEntry(entry as LogEntry);
      }
    },
    close: () => closeSync(file),
  };
}
