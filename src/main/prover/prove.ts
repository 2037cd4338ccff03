/** Proves some tests: copies the repository, puts the faults in, runs the tests, confirms the suspects and judges. */

import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { groupBy, memoize } from '../../shared/collections.js';
import { InputError } from '../../shared/errors.js';
import { DEFAULT_SAMPLE, PROOF_VERDICTS, type Proof, type ProofSummary, type ProvedTest } from '../../shared/proof.js';
import { byPlace } from '../../shared/rows.js';
import type { Checkout } from '../checkout/checkout.js';
import { runnerFolderOf } from '../checkout/runners/detect.js';
import { isProgram, isTestPath } from '../checkout/test-paths.js';
import { readText } from '../checkout/text.js';
import { warn } from '../output/print.js';
import { counted, LANGUAGE_NAMES, someOf } from '../output/wording.js';
import { type Fingerprint, Journal } from '../system/journal.js';
import { pathBelow } from '../system/paths.js';
import { withWorkingCopy } from '../system/working-copy.js';
import { type Assignment, type Entry, Run } from './run.js';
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

/** Carries a result out of the working copy as a failure, which keeps the journal for `--resume`. */
class OutOfTime {
  constructor(readonly tests: ProvedTest[]) {}
}

export async function proveTests(tests: Tests, options: ProveOptions): Promise<Proof> {
  const deadline = Date.now() + 1000 * (options.budgetSeconds ?? Infinity);
  const proved: ProvedTest[] = [];
  for (const [language, assignments] of groupBy(assign(tests), ({ launcher }) => launcher.language)) {
    options.show('Copying the repository');
    const naming = { command: `prove-${language}`, resume: options.resume };
    const found = await withWorkingCopy(tests.checkout, naming, (copy) =>
      proveIn(new Workspace(copy), tests.all, assignments, { ...options, language, deadline }),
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

/** Gives the tests of each language and package a runner. Those that have none are an error if no others can run. */
function assign({ checkout, wanted }: Tests): Assignment[] {
  const { root } = checkout;
  const packageOf = memoize((folder: string) => pathBelow(root, runnerFolderOf(checkout, join(root, folder))) ?? '');
  const folderOf = ({ language, file }: Site) => (language === 'javascript' ? packageOf(dirname(file)) : '');
  const groups = groupBy(wanted, (site) => `${site.language} ${folderOf(site)}`);
  const refusals: { error: InputError; files: string[] }[] = [];
  const assignments = [...groups.values()].flatMap((sites) => {
    const first = sites[0] as Site;
    const { language } = first;
    try {
      if (language === 'python') return { launcher: pytestLauncher(checkout), wanted: sites };
      if (language === 'javascript') return { launcher: javascriptLauncher(checkout, folderOf(first)), wanted: sites };
      throw new InputError(`cannot run ${counted(sites.length, 'test')} in ${LANGUAGE_NAMES[language]}: ${SUPPORTED}.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push({ error, files: [...new Set(sites.map(({ file }) => file))] });
      return [];
    }
  });
  if (assignments.length === 0 && refusals[0]) throw refusals[0].error;
  for (const { error, files } of refusals) warn(`left out ${someOf(files, 1)}: ${error.message}`);
  return assignments;
}

/** The packages of one language share a copy and a journal, so that `--resume` repeats none of them. */
async function proveIn(
  workspace: Workspace,
  all: Site[],
  assignments: Assignment[],
  options: ProveOptions & { language: Launcher['language']; deadline: number },
): Promise<ProvedTest[]> {
  const { faults, seed, jobs, deadline, show } = options;
  const wanted = assignments.flatMap((assignment) => assignment.wanted);
  const journal = new Journal<Entry>(workspace.copy.state);
  const earlier = journal.start(fingerprintOf(workspace.copy.checkout, wanted, options));
  if (options.resume && earlier.length === 0)
    warn('there is nothing to resume, so this run starts from the first test.');

  show('Putting the faults in');
  mkdirSync(join(workspace.copy.state, 'cache'), { recursive: true });
  const byFile = groupBy(all, ({ file }) => workspace.pathOf(file));
  workspace.addFaults(options.language, new Set(byFile.keys()));
  const settings = { faults, seed, jobs, deadline, thorough: wanted.length === 1 };
  const runs = assignments.map((each) => new Run({ workspace, journal, earlier, byFile, settings, show }, each));
  workspace.remember();

  let observed: Observed[] = [];
  for (const run of runs) observed = observed.concat(await run.observe());
  const proved = await judge(workspace, observed);
  if (observed.some(({ outOfTime }) => outOfTime)) throw new OutOfTime(proved);
  return proved;
}

function fingerprintOf(checkout: Checkout, wanted: Site[], { faults, seed }: ProveOptions): Fingerprint {
  const code = [...checkout.files].filter((file) => isProgram(file) || isTestPath(file));
  const hashes = code.map((file) => [file, (readText(checkout, file) as { hash?: string }).hash]);
  return {
    'the code': hash('sha256', JSON.stringify(hashes)),
    'the choice of tests': hash('sha256', JSON.stringify(wanted.map(({ file, unit }) => [file, unit.line]))),
    '--faults': String(faults),
    '--seed': String(seed),
  };
}

function summaryOf(tests: ProvedTest[], { faults, seed }: ProveOptions): ProofSummary {
  const counts = PROOF_VERDICTS.map((name) => [name, tests.filter(({ verdict }) => verdict === name).length]);
  const verdicts = Object.fromEntries(counts) as ProofSummary['verdicts'];
  const gating = tests.filter(({ gates }) => gates).length;
  return { tests: tests.length, judged: tests.length - verdicts.unknown, gating, verdicts, faults, seed };
}
