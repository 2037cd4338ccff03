/**
 * Runs test files until every wanted case has a result. A case that a fault killed, poisoned or tainted gets a new
 * process in the next round, without that fault.
 */
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import PQueue from 'p-queue';
import { groupBy } from '../../shared/collections.js';
import { InputError } from '../../shared/errors.js';
import { type Ended, launch } from './launch.js';
import { slashed } from './plugins/failures.js';
import type { CaseResult, FileJob, Identity, Job, LogEntry } from './plugins/protocol.js';
import { type Command, type Launcher, SUPPORTED } from './runners.js';
import type { Workspace } from './workspace.js';

/** How long loading a file, or a test's first run, may take. */
const SILENCE_MS = 300_000;
/** Keeps a command line short, and bounds what a runner leaks from file to file. */
const FILES_PER_PROCESS = 100;
const MOST_RESTARTS = 3;
/** A runner that cannot start at all would otherwise be tried on every file. */
const MOST_SPLITS = 10;

export interface Settings extends Pick<Job, 'faults' | 'seed' | 'thorough' | 'subjects' | 'pilot'> {
  jobs: number;
  /** When the budget ends, in the terms of `Date.now`. */
  deadline: number;
}

/** Starts processes of one runner in the workspace. */
export class Processes {
  private readonly commandFor: (files: string[], isAlone: boolean) => Command;

  constructor(
    readonly workspace: Workspace,
    readonly launcher: Launcher,
    readonly settings: Settings,
    private readonly onFault: (entry: Extract<LogEntry, { is: 'fault' }>) => void,
  ) {
    this.commandFor = launcher.prepare(workspace);
  }

  get isOutOfTime(): boolean {
    return Date.now() >= this.settings.deadline;
  }

  /** Works through batches of items, `--jobs` at a time, in a copy that is as it was at the start. */
  async inBatches<Item>(items: Item[], most: number, work: (batch: Item[]) => Promise<void>): Promise<void> {
    this.workspace.restore();
    const { jobs } = this.settings;
    const count = Math.min(items.length, Math.max(jobs, Math.ceil(items.length / Math.min(most, FILES_PER_PROCESS))));
    const batches = Array.from({ length: count }, (_, batch) => items.filter((_item, at) => at % count === batch));
    const queue = new PQueue({ concurrency: jobs });
    const ended = await Promise.allSettled(
      batches.map((batch) => queue.add(async () => this.isOutOfTime || work(batch))),
    );
    for (const batch of ended) if (batch.status === 'rejected') throw batch.reason;
  }

  async run(files: Job['files'], onEntry: (entry: LogEntry) => void, silenceMs = SILENCE_MS): Promise<Ended> {
    const { workspace, settings } = this;
    const { top, sources, copy } = workspace;
    const places = { top, sources, original: slashed(copy.checkout.top), cache: join(copy.state, 'cache') };
    const isAlone = Object.values(files).some(({ alone }) => alone);
    let refusal: string | undefined;
    const ended = await launch(workspace, {
      command: this.commandFor(Object.keys(files), isAlone),
      job: { ...settings, ...places, pid: process.pid, files },
      silenceMs,
      deadline: settings.deadline,
      onEntry: (entry) => {
        if (entry.is === 'refused') refusal = entry.why;
        if (entry.is === 'fault') this.onFault(entry);
        else onEntry(entry);
      },
    });
    if (refusal) throw new InputError(`${refusal} is not supported: ${SUPPORTED}, on Python 3.9 and later.`);
    return ended;
  }
}

export interface Listener {
  onResult(result: CaseResult): void;
  onFileDone(file: string): void;
}

export class Rounds {
  /** What the runner printed about an error, when some file gave no result. */
  complaint = '';
  private splits = 0;
  private readonly restarts = new Map<string, number>();

  constructor(
    private readonly processes: Processes,
    /** The files that still have work, which are removed as they finish. */
    readonly pending: Map<string, FileJob>,
    private readonly listener: Listener,
  ) {}

  async run(): Promise<void> {
    while (this.pending.size > 0 && !this.processes.isOutOfTime) {
      await this.processes.inBatches([...this.pending.keys()], Infinity, (files) => this.runBatch(files));
    }
  }

  private async runBatch(files: string[]): Promise<void> {
    const again = new Set<string>();
    const opened = new Set<string>();
    const answered = new Set<string>();
    const jobs = Object.fromEntries(files.map((file) => [file, this.pending.get(file) as FileJob]));
    // A file that is in two of the runner's projects is opened twice.
    const closed = new Set<string>();
    const { deaths, wasKilled, output } = await this.processes.run(jobs, (entry) => {
      if (entry.is === 'opened') {
        opened.add(entry.file);
        closed.delete(entry.file);
      }
      if (entry.is === 'closed') closed.add(entry.file);
      if (entry.is !== 'result') return;
      answered.add(entry.result.file);
      if (!this.accept(entry.result)) again.add(entry.result.file);
    });
    const { isOutOfTime } = this.processes;
    for (const death of isOutOfTime ? [] : deaths) {
      this.blame(death.test, death.fault);
      again.add(death.test.file);
    }
    if (answered.size < files.length) this.complaint ||= errorLines(output);

    // One file that cannot load stops mocha before any test, and one conftest.py stops pytest.
    const neverStarted = answered.size + closed.size + deaths.length === 0 && !wasKilled;
    if (neverStarted && files.length > 1 && !this.processes.launcher.isolatesFiles && this.splits++ < MOST_SPLITS) {
      for (const part of inParts(files)) await this.runBatch(part);
      return;
    }

    // A process that stopped early gets another go at its other files, provided that this one got somewhere.
    const stuck = wasKilled && deaths.length === 0 ? [...opened].filter((file) => !closed.has(file)) : [];
    const goesOn =
      deaths.length > 0 || stuck.length > 0 || (answered.size > 0 && files.some((file) => !closed.has(file)));
    for (const file of files) {
      const isUnfinished = !closed.has(file) && (isOutOfTime || (goesOn && !stuck.includes(file)));
      if (again.has(file) || isUnfinished) continue;
      this.pending.delete(file);
      this.listener.onFileDone(file);
    }
  }

  /** False if the case is to be tried again. */
  private accept(result: CaseResult): boolean {
    const work = this.pending.get(result.file) as FileJob;
    // The first test of a process is never tainted, so each round settles at least one.
    if (result.status === 'tainted') return false;
    if (result.status === 'poisoned') {
      // The tests of a file draw from one order, so the others would meet the same fault.
      if (result.culprit) work.avoid.push(result.culprit);
      const isCleared = result.attempts.some(({ outcome, hit }) => hit && outcome === 'assertion');
      if (!isCleared && this.mayRestart(result.key)) return false;
    }
    work.done.push(result.key);
    if (result.status === 'failing') work.skip.push(result.key);
    this.listener.onResult(result);
    return true;
  }

  private blame(test: Identity, fault: number): void {
    const work = this.pending.get(test.file) as FileJob;
    if (fault !== 0) work.avoid.push(fault);
    if (this.mayRestart(test.key, fault === 0 ? 1 : MOST_RESTARTS)) return;
    work.skip.push(test.key);
    const nothing = { attempts: [], reached: 0, entered: false, spawned: false, assertions: null };
    this.accept({ ...test, ...nothing, status: 'unrepeatable', message: 'its process kept dying' });
  }

  private mayRestart(key: string, most = MOST_RESTARTS): boolean {
    const restarts = this.restarts.get(key) ?? 0;
    this.restarts.set(key, restarts + 1);
    return restarts < most;
  }
}

/** By the first folder in which the paths differ, or else in halves. */
function inParts(files: string[]): string[][] {
  const foldersOf = (file: string) => file.split('/').slice(0, -1);
  const first = foldersOf(files[0] as string);
  const differs = first.findIndex((name, at) => files.some((file) => foldersOf(file)[at] !== name));
  const parts = [...groupBy(files, (file) => foldersOf(file)[differs < 0 ? first.length : differs]).values()];
  const half = Math.ceil(files.length / 2);
  return parts.length > 1 ? parts : [files.slice(0, half), files.slice(half)];
}

function errorLines(output: string): string {
  const lines = stripVTControlCharacters(output).split('\n');
  const telling = lines.filter((line) => /\w*Error:|^ERROR|^E {2}|Cannot find|No module|[Nn]ot found/.test(line));
  return telling.slice(0, 2).join(' ').replace(/\s+/g, ' ').trim().slice(0, 300);
}
