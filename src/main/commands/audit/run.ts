import { InputError } from '../../../shared/errors.js';
import { nearestRepository, type Place, placeOf } from '../../checkout/checkout.js';
import { type Config, loadConfig } from '../../checkout/config.js';
import { EXIT_CODES, hasGap } from '../../output/outcome.js';
import { print, warn, withProgress } from '../../output/print.js';
import { problemLines } from '../../output/problems.js';
import { type Audited, auditRepo } from '../../pipeline/repo.js';
import { checkOutputs } from '../command.js';
import type { AuditFlags } from './command.js';
import { githubReport } from './report/github.js';
import { type AuditReport, jsonReport, outcomeOf, verdictOf } from './report/report.js';
import { sarifReport } from './report/sarif.js';
import { textReport } from './report/text.js';

const FORMATS = { text: textReport, json: jsonReport, sarif: sarifReport, github: githubReport };

export async function run(flags: AuditFlags): Promise<number> {
  const place = rootOf(flags);
  const config = await loadConfig(place, flags.config);
  const applyBaselines = await baselinesFor(place, config, flags);
  await checkOutputs(
    [
      { flag: '--db', path: flags.db, kind: 'database' },
      { flag: '--write-baseline', path: flags['write-baseline'], kind: 'baseline' },
    ],
    [flags.config],
  );
  const deliverFindingsFile = await findingsFileFor(place, flags);

  const { record, ...found } = await audit(place, config, flags);
  for (const message of [...found.warnings, ...problemLines(found.unread)]) warn(message);
  if (flags.rule.length > 0 && (flags.findings || (flags.format ?? 'text') !== 'text')) {
    warn('--rule narrows only the text report. This format keeps every finding.');
  }
  const whole: AuditReport = { ...found, place, testFiles: record.files.length, since: flags.since, rules: flags.rule };
  const report = (await applyBaselines?.(whole, record)) ?? whole;

  if (!flags.findings) await print(await FORMATS[flags.format ?? 'text'](report));
  await deliverFindingsFile?.(report);
  return exitCode(report, flags);
}

/** Does not default to the current folder: a CI gate that checks the wrong tree is worse than one that stops. */
function rootOf({ root }: AuditFlags): Place {
  if (root !== undefined) return placeOf(root);
  const { CANT_FAIL_SCAN_ROOT } = process.env;
  if (CANT_FAIL_SCAN_ROOT) return placeOf(CANT_FAIL_SCAN_ROOT, 'CANT_FAIL_SCAN_ROOT');
  const top = nearestRepository(process.cwd());
  if (top !== null) return placeOf(top);
  throw new InputError(`${process.cwd()} is not in a git repository. Name the folder to audit, as in --root .`);
}

// Imported lazily: zod is slow to load.
async function baselinesFor(place: Place, { exclusions }: Config, flags: AuditFlags) {
  if (!flags.baseline && !flags['write-baseline']) return null;
  return (await import('./apply-baselines.js')).prepareBaselines(place, flags, [...flags.pattern, ...exclusions]);
}

async function findingsFileFor(place: Place, flags: AuditFlags) {
  if (!flags.findings && !flags['persist-findings']) return null;
  const wanted = { printed: flags.findings, persisted: flags['persist-findings'], folder: flags['findings-dir'] };
  return (await import('./findings-file/deliver.js')).prepareFindingsFile(place, wanted);
}

function audit({ root }: Place, { exclusions, assertionNames }: Config, flags: AuditFlags): Promise<Audited> {
  return withProgress((show) => {
    show('Finding test files');
    return auditRepo({
      root,
      patterns: [...flags.pattern, ...exclusions],
      since: flags.since,
      strict: flags.strict,
      ast: !flags['no-ast'],
      jobs: flags.jobs,
      db: flags.db,
      assertionNames,
      onProgress: (done, known) => show(done < known ? `Reading ${done} of ${known} files` : `Judging ${known} files`),
    });
  });
}

function exitCode(report: AuditReport, flags: AuditFlags): number {
  const outcome = outcomeOf(report);
  // A findings file is read by a program, for which the exit code is the only warning.
  const writesFindingsFile = flags.findings || flags['persist-findings'];
  const code = flags.check || (hasGap(outcome) && writesFindingsFile) ? EXIT_CODES[outcome] : 0;
  const isVerdictPrinted = !flags.findings && flags.format !== 'json' && flags.format !== 'sarif';
  if ((hasGap(outcome) || code !== 0) && !isVerdictPrinted) warn(verdictOf(report));
  return code;
}
