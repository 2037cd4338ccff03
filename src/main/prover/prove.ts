/** Proves some tests: copies the repository, puts the faults in, runs the tests, confirms the suspects and judges. */

import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { groupBy, memoize } from '../../shared/collections.js';
import { InputError } from '../../shared/errors.js';
import { DEFAULT_SAMPLE, PROOF_VERDICTS, type Proof, type ProofSummary, type ProvedTest } from '../../shared/proof.js';
import { byPlace } from '../../shared/rows.js';
import type { Checkout } from '../checkout/checkout.js';
import { isProgram, isTestPath } from '../checkout/test-paths.js';
import { readText } from '../checkout/text.js';
import { indexTitles } from '../evidence/matching/titles.js';
import { timeLeft, warn } from '../output/print.js';
import { counted, LANGUAGE_NAMES, someOf } from '../output/wording.js';
import { Journal } from '../system/journal.js';
import { withWorkingCopy } from '../system/working-copy.js';
import { type Confirmation, confirmAll, isSuspect } from './confirm.js';
import { choosePilots, filesSharingCode, runPilots } from './pilot.js';
import type { CaseResult, FileJob, LogEntry, PilotFindings } from './plugins/protocol.js';
import { Processes, Rounds } from './rounds.js';
import { javascriptLauncher, type Launcher, pytestLauncher, SUPPORTED } from './runners.js';
import type { Site } from './selection.js';
import { judge, type Observed } from './verdicts.js';
import { Workspace } from './workspace.js';

export interface ProveOptions {
  faults: number;
  seed: number;
  /** For the whole run; undefined for no limit. */
  budgetSeconds?: number;
  /** How many processes of the runner work at once. */
  jobs: number;
  resume: boolean;
  /** Updates the progress line. */
  show(status: string): void;
}

/** A runner's process has workers of its own, so half of the cores are used. */
export const DEFAULTS = { ...DEFAULT_SAMPLE, jobs: Math.ceil(availableParallelism() / 2), resume: false };

export interface Tests {
  checkout: Checkout;
  /** Every test in the files of the wanted ones, and perhaps in others. */
  all: Site[];
  wanted: Site[];
}

type Entry =
  | Extract<LogEntry, { is: 'result' | 'fault' | 'closed' }>
  | { is: 'pilot'; found: PilotFindings }
  | { is: 'confirmation'; confirmation: Confirmation };

/** Carries a result out of the working copy as a failure, which keeps the journal for `--resume`. */
class OutOfTime {
  constructor(readonly tests: ProvedTest[]) {}
}

export async function proveTests(tests: Tests, options: ProveOptions): Promise<Proof> {
  const deadline = Date.now() + 1000 * (options.budgetSeconds ?? Infinity);
  const launchers = launchersFor(tests);
  const proved: ProvedTest[] = [];
  for (const launcher of launchers) {
    const wanted = tests.wanted.filter(({ language }) => language === launcher.language);
    options.show('Copying the repository');
    const naming = { command: `prove-${launcher.name}`, resume: options.resume };
    const found = await withWorkingCopy(tests.checkout, naming, (copy) =>
      new Run(new Workspace(copy), launcher, { ...tests, wanted }, { ...options, deadline }).prove(),
    ).catch((error) => {
      if (!(error instanceof OutOfTime)) throw error;
      warn('the budget was spent. Run again with --resume to go on.');
      return error.tests;
    });
    proved.push(...found);
  }
  proved.sort(byPlace);
  return { summary: summaryOf(proved, options), tests: proved };
}

/** A language that cannot be run is an error if it is the only one, and otherwise a warning. */
function launchersFor({ checkout, wanted }: Tests): Launcher[] {
  const refusals: string[] = [];
  const launchers = [...groupBy(wanted, ({ language }) => language)].flatMap(([language, sites]) => {
    try {
      if (language === 'python') return pytestLauncher(checkout);
      if (language === 'javascript') return javascriptLauncher(checkout);
      throw new InputError(`cannot run ${counted(sites.length, 'test')} in ${LANGUAGE_NAMES[language]}: ${SUPPORTED}.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error.message);
      return [];
    }
  });
  if (launchers.length === 0 && refusals[0]) throw new InputError(refusals[0]);
  for (const refusal of refusals) warn(refusal);
  return launchers;
}

function summaryOf(tests: ProvedTest[], { faults, seed }: ProveOptions): ProofSummary {
  const counts = PROOF_VERDICTS.map((name) => [name, tests.filter(({ verdict }) => verdict === name).length]);
  const verdicts = Object.fromEntries(counts) as ProofSummary['verdicts'];
  const gating = tests.filter(({ gates }) => gates).length;
  return { tests: tests.length, judged: tests.length - verdicts.unknown, gating, verdicts, faults, seed };
}

/** The work of one runner. */
class Run {
  private readonly journal: Journal<Entry>;
  private readonly byFile: Map<string, Site[]>;
  private readonly pending = new Map<string, FileJob>();
  private readonly cases = new Map<Site, Observed['cases']>();
  private readonly byKey = new Map<string, Observed['cases'][number]>();
  private readonly sharingCode: Set<string>;
  private pilot: PilotFindings | undefined;
  private sitesDone = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly launcher: Launcher,
    private readonly tests: Tests,
    private readonly options: ProveOptions & { deadline: number },
  ) {
    this.journal = new Journal(workspace.copy.state);
    this.byFile = groupBy(tests.all, ({ file }) => workspace.pathOf(file));
    this.sharingCode = filesSharingCode(tests.wanted);
    for (const site of tests.wanted) this.cases.set(site, []);
    for (const [file, sites] of groupBy(tests.wanted, (site) => workspace.pathOf(site.file))) {
      const wanted = sites.length === this.byFile.get(file)?.length ? null : sites.map(rangeOf);
      this.pending.set(file, { wanted, done: [], skip: [], avoid: [] });
    }
  }

  async prove(): Promise<ProvedTest[]> {
    const processes = this.prepare();
    await this.learnFromPilots(processes);
    await this.runFiles(processes);
    const suspects = [...this.cases]
      .map(([site, cases]) => ({ site, cases }))
      .filter((each) => isSuspect(each) && !each.cases.some(({ confirmation }) => confirmation))
      .filter(({ site }) => !this.pending.has(this.workspace.pathOf(site.file)));
    await confirmAll(
      processes,
      suspects,
      (confirmation) => this.record({ is: 'confirmation', confirmation }),
      (left) => this.options.show(`Confirming ${counted(left, 'test')} in fresh processes`),
    );
    const unconfirmed = new Set(suspects.map(({ site }) => site));
    const observed = [...this.cases].map(([site, cases]) => {
      const awaitsConfirmation =
        unconfirmed.has(site) && cases.some(({ reached }) => reached > 0) && !cases.some((each) => each.confirmation);
      const isCutShort = this.pending.has(this.workspace.pathOf(site.file)) || awaitsConfirmation;
      return { site, cases, outOfTime: processes.isOutOfTime && isCutShort };
    });
    const proved = await judge(this.workspace, observed);
    if (observed.some(({ outOfTime }) => outOfTime)) throw new OutOfTime(proved);
    return proved;
  }

  private prepare(): Processes {
    const { workspace, launcher, options } = this;
    const { faults, seed, jobs, deadline } = options;
    const earlier = this.journal.start(this.fingerprint());
    if (options.resume && earlier.length === 0)
      warn('there is nothing to resume, so this run starts from the first test.');
    for (const entry of earlier) this.apply(entry);

    options.show('Putting the faults in');
    mkdirSync(join(workspace.copy.state, 'cache'), { recursive: true });
    workspace.addFaults(launcher.language, new Set(this.byFile.keys()));
    // An entry point that many files import is the subject of none of them.
    const hasSubject = (site?: Site) => Boolean(site?.source && !this.sharingCode.has(site.file));
    const sources = new Set(this.tests.wanted.filter(hasSubject).map(({ source }) => source));
    const subjects = [...sources].flatMap((file) => workspace.idsOf(file));
    for (const [file, work] of this.pending) work.hasSubject = hasSubject(this.byFile.get(file)?.[0]);
    const settings = {
      faults,
      seed,
      jobs,
      deadline,
      subjects,
      pilot: { telling: [], settled: [] },
      thorough: this.tests.wanted.length === 1,
    };
    const processes = new Processes(workspace, launcher, settings, (entry) => this.record(entry));
    workspace.remember();
    return processes;
  }

  private async learnFromPilots(processes: Processes): Promise<void> {
    const sharing = this.tests.wanted.filter(({ file }) => this.sharingCode.has(file));
    if (!this.pilot && sharing.length > 0) {
      this.options.show('Finding the faults that tell tests apart');
      const pilots = choosePilots(sharing, this.options.seed).map((site): [string, FileJob] => [
        this.workspace.pathOf(site.file),
        { wanted: [rangeOf(site)], isPilot: true, done: [], skip: [], avoid: [] },
      ]);
      const found = await runPilots(processes, new Map(pilots));
      if (!processes.isOutOfTime) this.record({ is: 'pilot', found });
    }
    if (this.pilot) processes.settings.pilot = this.pilot;
  }

  private async runFiles(processes: Processes): Promise<void> {
    const started = { ms: Date.now(), done: this.sitesDone };
    const show = () => {
      const [done, total] = [this.sitesDone, this.cases.size];
      const left = ((Date.now() - started.ms) / (done - started.done)) * (total - done);
      const estimate = done > started.done ? `, ${timeLeft(Math.min(left, this.options.deadline - Date.now()))}` : '';
      this.options.show(`${done} of ${counted(total, 'test')}${estimate}`);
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
    const unrun = [...groupBy(this.tests.wanted, ({ file }) => file)]
      .filter(([, sites]) => sites.some(({ audit }) => !audit.skipped))
      .filter(([, sites]) => sites.every((site) => this.cases.get(site)?.length === 0))
      .map(([file]) => file);
    if (unrun.length === 0) return;
    warn(`${this.launcher.name} ran no test of ${someOf(unrun, 3)}.${complaint && ` It said: ${complaint}`}`);
  }

  private record(entry: Entry): void {
    this.journal.add(entry);
    this.apply(entry);
  }

  private apply(entry: Entry): void {
    if (entry.is === 'fault') this.workspace.described.set(entry.id, entry.fault);
    else if (entry.is === 'pilot') this.pilot = entry.found;
    else if (entry.is === 'confirmation') {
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
    indexTitles([{ file, units: this.byFile.get(file)?.map(({ unit }) => unit) ?? [] }]),
  );

  /** By its line and its title. Where they disagree, as a compiler without source maps makes them, a sure title wins. */
  private siteOf({ file, line, titles }: CaseResult): Site | undefined {
    const sites = this.byFile.get(file) ?? [];
    const fullNames = [titles.join(' '), titles.join('.')];
    const [match] = this.titlesIn(file).inFile([{ fullNames, name: titles.at(-1) }], file);
    const byTitle = match?.sites.map(({ unit }) => sites[unit] as Site) ?? [];
    const byLine = sites.filter(({ unit }) => line !== null && unit.line <= line && line <= unit.endLine);
    const sure = byTitle.length === 1 ? byTitle[0] : undefined;
    const exact = sure && fullNames.includes(sure.unit.fullName) ? sure : undefined;
    return byLine.findLast((site) => byTitle.includes(site)) ?? exact ?? byLine.at(-1) ?? sure;
  }

  private fingerprint() {
    const { checkout, wanted } = this.tests;
    const code = [...checkout.files].filter((file) => isProgram(file) || isTestPath(file));
    const hashes = code.map((file) => [file, (readText(checkout, file) as { hash?: string }).hash]);
    return {
      'the code': hash('sha256', JSON.stringify(hashes)),
      'the choice of tests': hash('sha256', JSON.stringify(wanted.map(({ file, unit }) => [file, unit.line]))),
      '--faults': String(this.options.faults),
      '--seed': String(this.options.seed),
    };
  }
}

function rangeOf({ unit }: Site): NonNullable<FileJob['wanted']>[number] {
  const title = unit.titlePattern ?? unit.name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return { line: unit.line, endLine: unit.endLine, title: `(?:${title})$` };
}
