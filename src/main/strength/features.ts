/** Measures, for every language, what `strength` is estimated from. */
import type { FileAudit, TestAudit } from '../../store/audit/records.js';
import type { Features } from '../../store/strength/features.js';
import type { Assertion } from '../../worker/facts.js';
import { Helpers } from '../audit/helpers.js';
import { assertionNames } from '../audit/names.js';
import { observeFile } from '../audit/observe.js';
import type { LinkedFile } from '../link/linked-file.js';
import { assertionsBehind, liveAssertions } from './assertions.js';

/** By the index of the test; null for one that is skipped or could not be read. */
export function featuresOf(linked: LinkedFile, audit?: FileAudit): (Features | null)[] {
  const { module, facts, tests } = linked;
  const own = tests.map(({ block }) => liveAssertions(module, block));
  // Whether a test can fail is the audit's question, and it is asked only where there is doubt.
  const inDoubt = facts.flaws.length + facts.syntaxErrors.length > 0 || own.some(({ length }) => length === 0);
  const audited = inDoubt ? (audit ?? observeFile(linked, new Helpers(assertionNames()))).tests : [];

  return tests.map(({ block, skipped }, index) => {
    const observed = audited[index];
    if (skipped || observed?.skipped || observed?.unread) return null;
    if (observed && !canFail(observed)) return { ...measure([]), checks: 0 };
    return measure([...new Set([...(own[index] ?? []), ...assertionsBehind(module, block)])]);
  });
}

function canFail({ oracles, flaws }: TestAudit): boolean {
  return oracles.some(({ flawRule }) => !flawRule) && !flaws.some(({ fatal }) => fatal);
}

function measure(all: Assertion[]): Features {
  const written = all.filter(({ kind }) => kind !== 'implicit' && kind !== 'type');
  const share = (test: (assertion: Assertion) => unknown): number =>
    written.filter(test).length / Math.max(1, written.length);
  return {
    checks: Math.max(1, written.length),
    expected: written.reduce((sum, { expected }) => sum + (expected?.size ?? 0), 0),
    exact: share(({ kind, negated }) => kind === 'equal' && !negated),
    absence: share(({ absence }) => absence),
    errors: share(({ kind }) => kind === 'error'),
  };
}
