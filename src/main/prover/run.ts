/** The work of one runner in one package: its pilots, its test files, and the confirmation of its suspects. */

import { groupBy, memoize } from '../../shared/collections.js';
import { indexTitles } from '../evidence/matching/titles.js';
import { timeLeft, warn } from '../output/print.js';
import { counted, someOf } from '../output/wording.js';
import type { Journal } from '../system/journal.js';
import { type Confirmation, confirmAll, isSuspect } from './confirm.js';
import { choosePilots, filesSharingCode, runPilots } from './pilot.js';
import type { CaseResult, FileJob, LogEntry, PilotFindings } from './plugins/protocol.js';
import { Processes, Rounds, type Settings } from './rounds.js';
import type { Launcher } from './runners.js';
import type { Site } from './selection.js';
import type { Observed } from './verdicts.js';
import type { Workspace } from './workspace.js';

export type Entry =
  | Extract<LogEntry, { is: 'result' | 'fault' | 'closed' }>
  | { is: 'pilot'; folder: string; found: PilotFindings }
  | { is: 'confirmation'; confirmation: Confirmation };

export interface Assignment {
  launcher: Launcher;
  wanted: Site[];
}

/** What the runs in one working copy share. */
export interface RunContext {
  /** With its faults in place. */
  workspace: Workspace;
  journal: Journal<Entry>;
  /** The entries of the run that is being resumed. */
  earlier: Entry[];
  /** The tests of each file, wanted or not, by its path in the copy. */
  byFile: Map<string, Site[]>;
  settings: Omit<Settings, 'subjects' | 'pilot'>;
  show(status: string): void;
}

export class Run {
  private readonly workspace: Workspace;
  private readonly processes: Processes;
  private readonly pending = new Map<string, FileJob>();
  private readonly cases = new Map<Site, Observed['cases']>();
  private readonly byKey = new Map<string, Observed['cases'][number]>();
  private readonly sharingCode: Set<string>;
  private pilot: PilotFindings | undefined;
  private sitesDone = 0;

  /** Writes the runner's plugin into the workspace. */
  constructor(
    private readonly context: RunContext,
    private readonly assignment: Assignment,
  ) {
    const { workspace, byFile } = context;
    const { launcher, wanted } = assignment;
    this.workspace = workspace;
    this.sharingCode = filesSharingCode(wanted);
    // An entry point that many files import is the subject of none of them.
    const hasSubject = (site?: Site) => Boolean(site?.source && !this.sharingCode.has(site.file));
    for (const site of wanted) this.cases.set(site, []);
    for (const [file, sites] of groupBy(wanted, (site) => workspace.pathOf(site.file))) {
      const ranges = sites.length === byFile.get(file)?.length ? null : sites.map(rangeOf);
      this.pending.set(file, { wanted: ranges, done: [], skip: [], avoid: [], hasSubject: hasSubject(sites[0]) });
    }
    for (const entry of context.earlier) this.apply(entry);

    const sources = new Set(wanted.filter(hasSubject).map(({ source }) => source));
    const subjects = [...sources].flatMap((file) => workspace.idsOf(file));
    const settings = { ...context.settings, subjects, pilot: { telling: [], settled: [] } };
    this.processes = new Processes(workspace, launcher, settings, (entry) => this.record(entry));
  }

  async observe(): Promise<Observed[]> {
    const { processes } = this;
    await this.learnFromPilots();
    await this.runFiles();
    const suspects = [...this.cases]
      .map(([site, cases]) => ({ site, cases }))
      .filter((each) => isSuspect(each) && !each.cases.some(({ confirmation }) => confirmation))
      .filter(({ site }) => !this.pending.has(this.workspace.pathOf(site.file)));
    await confirmAll(
      processes,
      suspects,
      (confirmation) => this.record({ is: 'confirmation', confirmation }),
      (left) => this.show(`Confirming ${counted(left, 'test')} in fresh processes`),
    );
    const unconfirmed = new Set(suspects.map(({ site }) => site));
    return [...this.cases].map(([site, cases]) => {
      const awaitsConfirmation =
        unconfirmed.has(site) && cases.some(({ reached }) => reached > 0) && !cases.some((each) => each.confirmation);
      const isCutShort = this.pending.has(this.workspace.pathOf(site.file)) || awaitsConfirmation;
      return { site, cases, outOfTime: processes.isOutOfTime && isCutShort };
    });
  }

  private async learnFromPilots(): Promise<void> {
    const { processes } = this;
    const sharing = this.assignment.wanted.filter(({ file }) => this.sharingCode.has(file));
    if (!this.pilot && sharing.length > 0) {
      this.show('Finding the faults that tell tests apart');
      const pilots = choosePilots(sharing, processes.settings.seed).map((site): [string, FileJob] => [
        this.workspace.pathOf(site.file),
        { wanted: [rangeOf(site)], isPilot: true, done: [], skip: [], avoid: [] },
      ]);
      const found = await runPilots(processes, new Map(pilots));
      if (!processes.isOutOfTime) this.record({ is: 'pilot', folder: this.assignment.launcher.folder, found });
    }
    if (this.pilot) processes.settings.pilot = this.pilot;
  }

  private async runFiles(): Promise<void> {
    const { processes } = this;
    const started = { ms: Date.now(), done: this.sitesDone };
    const show = () => {
      const [done, total] = [this.sitesDone, this.cases.size];
      const left = ((Date.now() - started.ms) / (done - started.done)) * (total - done);
      const estimate =
        done > started.done ? `, ${timeLeft(Math.min(left, processes.settings.deadline - Date.now()))}` : '';
      this.show(`${done} of ${counted(total, 'test')}${estimate}`);
    };
    show();
    const rounds = new Rounds(processes, this.pending, {
      onResult: (result) => {
        this.record({ is: 'result', result });
        show();
      },
      onFileDone: (file) => this.record({ is: 'closed', file }),
    });
    await rounds.run();
    if (!processes.isOutOfTime) this.warnOfUnrunFiles(rounds.complaint);
  }

  private warnOfUnrunFiles(complaint: string): void {
    const unrun = [...groupBy(this.assignment.wanted, ({ file }) => file)]
      .filter(([, sites]) => sites.some(({ audit }) => !audit.skipped))
      .filter(([, sites]) => sites.every((site) => this.cases.get(site)?.length === 0))
      .map(([file]) => file);
    if (unrun.length === 0) return;
    const cause = complaint ? `It said: ${complaint}` : 'Check that its settings select them.';
    warn(`${this.assignment.launcher.name} ran no test of ${someOf(unrun, 3)}. ${cause}`);
  }

  private record(entry: Entry): void {
    this.context.journal.add(entry);
    this.apply(entry);
  }

  private apply(entry: Entry): void {
    if (entry.is === 'fault') this.workspace.described.set(entry.id, entry.fault);
    else if (entry.is === 'pilot') {
      if (entry.folder === this.assignment.launcher.folder) this.pilot = entry.found;
    } else if (entry.is === 'confirmation') {
      Object.assign(this.byKey.get(entry.confirmation.key) ?? {}, { confirmation: entry.confirmation });
    } else if (entry.is === 'result') {
      const { result } = entry;
      this.byKey.set(result.key, result);
      this.pending.get(result.file)?.done.push(result.key);
      const cases = this.cases.get(this.siteOf(result) as Site);
      if (cases?.push(result) === 1) this.sitesDone++;
    } else this.pending.delete(entry.file);
  }

  private readonly titlesIn = memoize((file: string) =>
    indexTitles([{ file, units: this.context.byFile.get(file)?.map(({ unit }) => unit) ?? [] }]),
  );

  /** By its line and its title. Where they disagree, as a compiler without source maps makes them, a sure title wins. */
  private siteOf({ file, line, titles }: CaseResult): Site | undefined {
    const sites = this.context.byFile.get(file) ?? [];
    const fullNames = [titles.join(' '), titles.join('.')];
    const [match] = this.titlesIn(file).inFile([{ fullNames, name: titles.at(-1) }], file);
    const byTitle = match?.sites.map(({ unit }) => sites[unit] as Site) ?? [];
    const byLine = sites.filter(({ unit }) => line !== null && unit.line <= line && line <= unit.endLine);
    const sure = byTitle.length === 1 ? byTitle[0] : undefined;
    const exact = sure && fullNames.includes(sure.unit.fullName) ? sure : undefined;
    return byLine.findLast((site) => byTitle.includes(site)) ?? exact ?? byLine.at(-1) ?? sure;
  }

  private show(status: string): void {
    const { folder } = this.assignment.launcher;
    this.context.show(folder === '' ? status : `${folder}: ${status}`);
  }
}

function rangeOf({ unit }: Site): NonNullable<FileJob['wanted']>[number] {
  const title = unit.titlePattern ?? unit.name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return { line: unit.line, endLine: unit.endLine, title: `(?:${title})$` };
}
