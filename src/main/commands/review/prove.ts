/** `review --prove`: runs the tests that the change added or edited, and adds those that catch nothing to its changes. */

import type { ProvedTest } from '../../../shared/proof.js';
import type { Problem } from '../../../shared/records.js';
import { CHANGE_KINDS, type LocatedChange } from '../../../shared/review.js';
import { byPlace } from '../../../shared/rows.js';
import { verdictCounts } from '../../output/faults.js';
import { withLoggedProgress } from '../../output/print.js';
import type { Review } from '../../pipeline/review/review.js';
import { DEFAULTS, proveTests } from '../../prover/prove.js';
import { type Site, sitesOf } from '../../prover/selection.js';

export async function withProof(review: Review, jobs = DEFAULTS.jobs): Promise<Review> {
  const { examined, edited, changes } = review;
  const isAt = (site: Site) => (other: { file: string; unit: number | null }) =>
    other.file === site.file && other.unit === site.number;
  const all = sitesOf(examined);
  const accused = changes.filter(({ kind }) => kind === 'cannot-fail');
  const wanted = all.filter((site) => edited.some(isAt(site)) && !accused.some(isAt(site)) && !site.audit.skipped);
  if (wanted.length === 0) return review;

  const { summary, tests } = await withLoggedProgress((show) =>
    proveTests({ checkout: examined.checkout, all, wanted }, { ...DEFAULTS, jobs, show }),
  );
  const convicted = wanted.flatMap((site) => {
    const test = tests.find(
      ({ file, line, test }) => file === site.file && line === site.unit.line && test === site.unit.fullName,
    );
    return test?.gates ? changeOf(site, test) : [];
  });
  return {
    ...review,
    changes: [...changes, ...convicted].sort(byPlace),
    unread: [...review.unread, ...(summary.judged === 0 ? tests.flatMap(problemOf) : [])],
    warnings: [...review.warnings, `proved what is new or edited. ${verdictCounts(summary)}`],
  };
}

function changeOf(
  { file, number, unit: { line, endLine } }: Site,
  { test, verdict, reason }: ProvedTest,
): LocatedChange {
  return {
    ...{ kind: 'cannot-fail', file, line, test, gates: true, message: `${verdict}: ${reason}` },
    ...{ repair: CHANGE_KINDS['cannot-fail'].repair, before: null, after: null },
    ...{ unit: number, site: { file, line, endLine, atBase: false } },
  };
}

/** A runner that does not work must not pass for a change that is sound. */
function problemOf({ file, line, cause, reason }: ProvedTest): Problem[] {
  return cause === 'not-run' || cause === 'failing'
    ? [{ file, line, kind: 'unread', cause: reason, hidesTests: true }]
    : [];
}
