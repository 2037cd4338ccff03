import type { Language } from '../../shared/facts.js';
import type { Database } from '../database.js';
import { AUDIT_RULES, type AuditRule, SITUATION_REPAIRS } from './rules.js';

export interface AuditFinding {
  rule: AuditRule;
  file: string;
  /** Where the test is declared; for a finding outside every test, where it is. */
  line: number;
  endLine: number;
  /** The test's full name; null outside every test. */
  test: string | null;
  /** Where the offending assertion is; `line` when there is none. */
  evidenceLine: number;
  /** Whether it fails `--check`. */
  gates: boolean;
  /** What fired, in this run's values. */
  message: string;
  repair: string;
}

export interface Counted {
  files: number;
  /** Registration sites. Each is judged, skipped, exempted or unread. */
  tests: number;
  judged: number;
  skipped: number;
  exempted: number;
  unread: number;
  /** Judged tests whose self-comparison was let pass because of their name. */
  declined: number;
}

export interface Coverage extends Counted {
  languages: Partial<Record<Language, Counted>>;
}

export interface Audit {
  coverage: Coverage;
  /** By file and line. */
  findings: AuditFinding[];
}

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
