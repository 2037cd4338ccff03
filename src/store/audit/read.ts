import type { Audit, AuditFinding, Counted } from '../../shared/audit.js';
import { AUDIT_RULES, SITUATION_REPAIRS } from '../../shared/audit-rules.js';
import type { Language } from '../../shared/facts.js';
import type { Database } from '../database.js';

type CoverageRow = Counted & { language: Language | null };
type FindingRow = Omit<AuditFinding, 'repair'> & { situation: keyof typeof SITUATION_REPAIRS | null };

/** The audit of a repository's reported files. With `strict`, mock-only tests gate too. */
export async function readAudit(database: Database, repo: string, strict: boolean): Promise<Audit> {
  const rows = await database.objects<FindingRow>('audit/reported-findings', repo);
  const findings = rows.map(({ situation, ...finding }) => ({
    ...finding,
    gates: finding.gates || (strict && AUDIT_RULES[finding.rule].gates === 'strict'),
    repair: situation ? SITUATION_REPAIRS[situation] : AUDIT_RULES[finding.rule].repair,
  }));
  const [total, ...byLanguage] = await database.objects<CoverageRow>('audit/coverage', repo);
  const { language: _, ...counts } = total as CoverageRow;
  const languages = Object.fromEntries(byLanguage.map(({ language, ...counted }) => [language, counted]));
  return { coverage: { ...counts, languages }, findings };
}
