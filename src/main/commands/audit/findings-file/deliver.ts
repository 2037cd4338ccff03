import { InputError } from '../../../../shared/errors.js';
import { complaintOf, tryGit } from '../../../checkout/git.js';
import type { Place } from '../../../checkout/place.js';
import { print, warn } from '../../../output/print.js';
import { type AuditReport, outcomeOf, verdictOf } from '../report/report.js';
import { findDestination } from './destination.js';
import { findingsDocument } from './document.js';
import { persistFindings } from './persist.js';

interface Wanted {
  printed: boolean;
  persisted: boolean;
  folder?: string;
}

/** Settles the branch and the destination first, so that a bad one does not cost a scan. */
export async function prepareFindingsFile(place: Place, wanted: Wanted) {
  const branch = await currentBranch(place);
  const destination = wanted.persisted ? findDestination(place, branch, wanted.folder) : null;
  return async function deliver(report: AuditReport): Promise<void> {
    const { judged, skipped, exempted } = report.coverage;
    const outcome = outcomeOf(report);
    // The consumer would take an empty table for a clean suite.
    if (outcome === 'empty' || (outcome === 'incomplete' && judged + skipped + exempted === 0)) {
      throw new InputError(`no findings file was written. ${verdictOf(report)}`);
    }
    const now = new Date();
    const document = findingsDocument(report, branch, now);
    if (destination) for (const note of await persistFindings(document, destination, now)) warn(note);
    if (wanted.printed) await print([document]);
  };
}

async function currentBranch({ root }: Place): Promise<string> {
  const result = await tryGit(root, ['branch', '--show-current']);
  const branch = result.stdout.replace(/\n$/, '');
  if (result.ok && branch !== '') return branch;
  const cause = result.ok ? 'HEAD is detached. Check out a branch' : `git says: ${complaintOf(result)}`;
  throw new InputError(`a findings file belongs to a branch, but ${cause}.`);
}
