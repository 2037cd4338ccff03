import { InputError } from '../../../shared/errors.js';
import type { RepoRecord } from '../../../shared/records.js';
import type { Place } from '../../checkout/checkout.js';
import { warn } from '../../output/print.js';
import { counted } from '../../output/wording.js';
import { save } from '../../system/write-output.js';
import {
  applyBaseline,
  baselineDocument,
  readBaseline,
  readReplacedBaseline,
  type Scope,
  scopeOf,
  updateBaseline,
} from './baseline.js';
import type { AuditFlags } from './command.js';
import { type AuditReport, findingsIn, outcomeOf, verdictOf } from './report/report.js';

/** Reads both baselines first, so that a bad one fails before the scan. Call the returned function after the scan. */
export async function prepareBaselines(place: Place, flags: AuditFlags, patterns: string[]) {
  const accepted = flags.baseline ? readBaseline(flags.baseline) : null;
  const target = flags['write-baseline'];
  if (target) readReplacedBaseline(target);

  return async function applyBaselines(report: AuditReport, record: RepoRecord): Promise<AuditReport> {
    const inScope = await scopeOf(place, record, patterns);
    if (target) await writeBaseline(target, report, inScope);
    return accepted ? { ...report, ...applyBaseline(accepted, report.findings, place, inScope) } : report;
  };
}

async function writeBaseline(path: string, report: AuditReport, inScope: Scope): Promise<void> {
  if (outcomeOf(report) === 'empty') throw new InputError(`no baseline was written. ${verdictOf(report)}`);
  const { whileLocked } = await import('../../system/file-lock.js');
  // Read again, since a run on another root may have written it during the scan.
  await whileLocked(path, async () => {
    const { entries, kept } = updateBaseline(readReplacedBaseline(path), report.findings, report.place, inScope);
    await save(path, [baselineDocument(entries)]);
    const untouched =
      kept.length > 0 ? `, ${findingsIn(kept)} of them kept from files that this run did not cover` : '';
    warn(`wrote ${path}, which accepts ${counted(findingsIn(entries), 'finding')}${untouched}.`);
  });
}
