import type { Audit, AuditFinding, Counted, LocatedFlaw, TestAudit } from '../../shared/audit.js';
import { AUDIT_RULES, SITUATION_REPAIRS } from '../../shared/audit-rules.js';
import type { Language } from '../../shared/facts.js';
import type { FileRecord } from '../../shared/records.js';
import type { Signals } from '../../shared/signals.js';
import type { Database, Keyed } from '../database.js';

/** Stores a repository's audit facts, and runs the rules on them. */
export async function loadAudit(database: Database, repo: string, files: FileRecord[]): Promise<void> {
  const audited = files.flatMap(({ signals: { file }, audit }) => (audit ? [{ file, ...audit }] : []));
  if (audited.length === 0) return;
  const tests = audited.flatMap(({ file, tests }) => tests.map((row, index) => ({ file, unit: index + 1, row })));
  const outsideTests = audited.flatMap(({ file, flaws }) => flaws.map((row) => ({ file, unit: 0, row })));
  await runRules(database, repo, tests, outsideTests);
}

/** For signals that come from outside the store. Each test carries the audit's verdict, or what the rules need to reach one. */
export async function loadCarriedAudit(database: Database, repo: string, { file, units = [] }: Signals): Promise<void> {
  const gated = units.flatMap(({ cannotFail, line }, index) =>
    cannotFail ? [{ file, unit: index + 1, row: { ...cannotFail, evidenceLine: line, gates: true } }] : [],
  );
  await database.appendKeyed('audit_findings', repo, gated);
  const observed = units.flatMap(({ audit }, index) => (audit ? [{ file, unit: index + 1, row: audit }] : []));
  if (observed.length > 0) await runRules(database, repo, observed, []);
}

async function runRules(
  database: Database,
  repo: string,
  tests: Keyed<TestAudit>[],
  outsideTests: Keyed<LocatedFlaw>[],
) {
  const oracles = tests.flatMap(({ file, unit, row }) => row.oracles.map((row) => ({ file, unit, row })));
  const flaws = [
    ...outsideTests,
    ...tests.flatMap(({ file, unit, row }) => row.flaws.map((row) => ({ file, unit, row }))),
  ];
  const purposes = tests.flatMap(({ row: { purpose }, ...key }) => (purpose ? [{ ...key, row: purpose }] : []));
  await database.appendKeyed('audit_tests', repo, tests);
  await database.appendKeyed('purposes', repo, purposes);
  await database.appendKeyed('oracles', repo, oracles);
  await database.appendKeyed('flaws', repo, flaws);
  await database.run('audit/findings', repo);
}

type CoverageRow = Counted & { language: Language | null };
type FindingRow = Omit<AuditFinding, 'repair'> & { situation: keyof typeof SITUATION_REPAIRS | null };

/** The audit of a repository's reported files. With `strict`, mock-only tests gate too, as do those that a purpose spared. */
export async function readAudit(database: Database, repo: string, { strict = false } = {}): Promise<Audit> {
  const rows = await database.objects<FindingRow>('audit/reported-findings', repo);
  const findings = rows.map(({ situation, ...finding }) => ({
    ...finding,
    gates: finding.gates || (strict && (situation !== null || AUDIT_RULES[finding.rule].gates === 'strict')),
    repair: situation ? SITUATION_REPAIRS[situation] : AUDIT_RULES[finding.rule].repair,
  }));
  const [total, ...byLanguage] = await database.objects<CoverageRow>('audit/coverage', repo);
  const { language: _, ...counts } = total as CoverageRow;
  const languages = Object.fromEntries(byLanguage.map(({ language, ...counted }) => [language, counted]));
  return { coverage: { ...counts, languages }, findings };
}
