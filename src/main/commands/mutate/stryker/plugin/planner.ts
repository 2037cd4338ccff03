/**
 * Stryker can neither sample nor resume. It does pass its plan to reporters before running any mutant, so this reporter
 * edits the plan to skip mutants outside the sample and mutants already in the journal.
 */

import { writeFileSync } from 'node:fs';
import { groupBy } from '../../../../../shared/collections.js';
import { Journal } from '../../../../system/journal.js';
import { mutantProgress, sample } from '../../mutant-loop.js';
import { fromRoot, type Job, NOT_SAMPLED, type PlanSummary, stateFiles } from './job.js';
import { type Mutant, type MutantPlan, type Outcome, TEST_SKIPPED, type TestResult } from './stryker-api.js';

export class Planner {
  private readonly files;
  private readonly journal: Journal<[key: string, Outcome]>;
  private testsById = new Map<string, TestResult[]>();
  /** Maps a mutant's id to its journal key. */
  private readonly pending = new Map<string, string>();
  private showProgress = () => {};

  constructor(private readonly job: Job) {
    this.files = stateFiles(job.state);
    this.journal = new Journal(job.state);
  }

  onDryRunCompleted({ result }: { result: { tests: TestResult[] } }): void {
    const ran = result.tests.filter(({ status }) => status !== TEST_SKIPPED);
    this.testsById = groupBy(ran, ({ id }) => id);
  }

  onMutationTestingPlanReady({ mutantPlans }: { mutantPlans: MutantPlan[] }): void {
    const runnable = mutantPlans.filter(({ plan }) => plan === 'Run');
    const covered = runnable.filter(({ mutant }) => this.coveringTests(mutant).length > 0);
    const sampled = new Set(sample(covered, this.job.max ?? covered.length, this.job.seed, keyOf));
    const finished = new Map(this.journal.entries());
    for (const plan of runnable) {
      const coveredBy = this.coveringTests(plan.mutant);
      plan.mutant = { ...plan.mutant, coveredBy };
      const earlier = finished.get(keyOf(plan));
      if (coveredBy.length === 0) settle(plan, { status: 'NoCoverage' });
      else if (!sampled.has(plan)) settle(plan, { status: 'Ignored', statusReason: NOT_SAMPLED, coveredBy: [] });
      else if (earlier) settle(plan, earlier);
      else this.schedule(plan);
    }

    const summary: PlanSummary = { covered: covered.length, filesWithDuplicateNames: this.filesWithDuplicateNames() };
    writeFileSync(this.files.summary, JSON.stringify(summary));
    const describe = mutantProgress(sampled.size, sampled.size - this.pending.size);
    this.showProgress = () => writeFileSync(this.files.progress, describe(sampled.size - this.pending.size));
    this.showProgress();
  }

  onMutantTested({ id, status, statusReason, killedBy, testsCompleted }: Mutant): void {
    const key = this.pending.get(id);
    if (key === undefined) return;
    this.pending.delete(id);
    this.journal.add([key, { status, statusReason, killedBy, testsCompleted }]);
    this.showProgress();
  }

  /** A test that skips itself halfway has coverage, but can never kill. */
  private coveringTests({ coveredBy = [] }: Mutant): string[] {
    return coveredBy.filter((id) => this.testsById.has(id));
  }

  private schedule(plan: MutantPlan): void {
    const { mutant, runOptions } = plan;
    this.pending.set(mutant.id, keyOf(plan));
    if (!runOptions) return;
    runOptions.timeout = Math.min(runOptions.timeout, this.job.timeoutMs);
    const tests = this.coveringTests(mutant).flatMap((id) => this.testsById.get(id) ?? []);
    const places = new Map(tests.map(({ fileName, project }) => [`${project}:${fileName}`, { fileName, project }]));
    runOptions.places = [...places.values()];
  }

  private filesWithDuplicateNames(): string[] {
    const fileSets = [...this.testsById.values()].map((tests) => new Set(tests.map(({ fileName = '' }) => fileName)));
    const files = fileSets.filter(({ size }) => size > 1).flatMap((set) => [...set]);
    return [...new Set(files.map(fromRoot))].sort();
  }
}

function settle(plan: MutantPlan, outcome: Partial<Mutant>): void {
  plan.plan = 'EarlyResult';
  plan.mutant = { ...plan.mutant, ...outcome };
}

/** A stable key for a mutant. Stryker's ids depend on which other files are mutated. */
function keyOf({ mutant: { fileName, location, mutatorName, replacement } }: MutantPlan): string {
  const { start, end } = location;
  return [fromRoot(fileName), start.line, start.column, end.line, end.column, mutatorName, replacement].join(':');
}
