/** What all formats of the review share (the outcome, the verdict and the summary), and the JSON format. */
import type { Change, SuiteCounts } from '../../../shared/review.js';
import { jsonDocument } from '../../output/json.js';
import type { Outcome } from '../../output/outcome.js';
import { describeProblem } from '../../output/problems.js';
import { counted, MAY_BE_MORE } from '../../output/wording.js';
import type { Review } from '../../pipeline/review/review.js';

export function outcomeOf({ isEmpty, unread, changes }: Review): Outcome {
  if (isEmpty) return 'empty';
  if (unread.length > 0) return 'incomplete';
  return changes.some(({ gates }) => gates) ? 'failed' : 'passed';
}

export function verdictOf({ isEmpty, unread, changes, summary, revisions }: Review): string {
  if (isEmpty) {
    return `0 test files were found in ${revisions.after.root}, so this is not a clean result. Check --root, --pattern and any excludes.`;
  }
  const gating = changes.filter(({ gates }) => gates).length;
  const found =
    changes.length > 0
      ? `${counted(gating, 'gating change')} and ${counted(changes.length - gating, 'other')}.`
      : summary.files > 0
        ? `No test got worse in the ${counted(summary.files, 'test file')} that the change reaches.`
        : 'The change reaches no test.';
  return unread.length > 0 ? `${found} ${MAY_BE_MORE}` : found;
}

export function warningsOf({ warnings, unreadAtBase }: Review): string[] {
  const ofBase = unreadAtBase.map((problem) => `at the base, ${describeProblem(problem)}. Its tests are not compared.`);
  return [...warnings, ...ofBase];
}

export function headingOf({ revisions: { ref, commit, index, after } }: Review): string {
  const what = index ? 'Staged changes' : 'Changes';
  if (after.commit === null) return `${what} for the first commit`;
  return `${what} since ${commit.startsWith(ref) ? commit.slice(0, 7) : `${ref} (${commit.slice(0, 7)})`}`;
}

export function scopeOf({ summary }: Review): string {
  return summary.scope === 'suite' ? 'Whole suite' : `In the ${counted(summary.files, 'test file')} reached`;
}

const COUNT_NAMES: Record<keyof SuiteCounts, string> = {
  tests: 'tests',
  cannotFail: 'cannot fail',
  skipped: 'skipped',
};

/** The cells of the summary's table, below the titles `before`, `after` and `change`. */
export function summaryRows({ summary: { before, after } }: Review): string[][] {
  return (Object.keys(COUNT_NAMES) as (keyof SuiteCounts)[]).map((key) => {
    const difference = after[key] - before[key];
    return [COUNT_NAMES[key], `${before[key]}`, `${after[key]}`, `${difference > 0 ? '+' : ''}${difference}`];
  });
}

/** A whole change in one message, for the formats that have no fields for its parts. */
export function messageOf({ test, message, repair }: Change): string {
  return [test === null ? `${message}.` : `Test "${test}": ${message}.`, repair].filter(Boolean).join(' ');
}

export function summaryFields(review: Review) {
  const { ref, commit } = review.revisions;
  return { outcome: outcomeOf(review), base: { ref, commit }, summary: review.summary };
}

export function jsonReport(review: Review): string[] {
  const changes = review.changes.map(({ unit: _, site: __, ...change }) => change);
  const unread = review.unread.map(({ hidesTests: _, ...problem }) => problem);
  return [...jsonDocument({ ...summaryFields(review), changes, unread, warnings: warningsOf(review) })];
}
