/** What the page holds, and its script reads. Text stays raw here: the script only ever sets it as text. */

import type { AuditFinding, Coverage } from '../../shared/audit.js';
import type { AuditRule, RuleText } from '../../shared/audit-rules.js';
import type { Language } from '../../shared/facts.js';
import type { Finding, SignalName, Summary, Verdict } from '../../shared/rows.js';
import type { Explanation } from '../explanation/explanation.js';

/** What a page is about: one repository, or a corpus. */
export interface Subject {
  title: string;
  isCorpus: boolean;
  /** Of all files' scores. */
  median: number | null;
  p90: number | null;
  /** The repositories that could not be cloned or read. */
  failures: { repo: string; cause: string; stale?: boolean }[];
}

export interface PageHead extends Subject {
  version: string;
  meanings: Record<SignalName, string>;
  guidance: Record<Finding, string>;
  rules: Record<AuditRule, RuleText>;
  languageNames: Record<string, string>;
  enoughMutants: number;
}

export interface PageRepo extends Pick<Summary, 'median' | 'p90' | 'lines' | 'expects'> {
  name: string;
  commit: string | null;
  /** It could not be read this time, and its rows are from an earlier run. */
  stale?: boolean;
  mostPoints: Record<SignalName, number>;
  coverage: Coverage;
  /** One line for each file that was read in part or not at all. */
  problems: string[];
  /** One line for each folder, file or pathspec that was left out on purpose. */
  leftOut: string[];
  /** Whatever else limits the report. */
  notes: string[];
  hasTimings: boolean;
  /** The totals of the mutation reports, in sentences; null without a report. */
  mutation: string[] | null;
  /** Worst first. */
  files: PageFile[];
  audit: AuditFinding[];
}

export interface PageRow extends Explanation, Pick<Verdict, 'score' | 'finding' | 'strength' | 'strengthCauses'> {
  /** Absent without mutation evidence. */
  covered?: number;
  killRate?: number | null;
  sampled?: boolean;
}

export interface PageFile extends PageRow {
  path: string;
  language?: Language;
  source: string | null;
  lines: number;
  tests: PageTest[];
  /** Some lines of its text, by number. */
  text: Record<number, string>;
}

export interface PageTest extends PageRow {
  title: string;
  line: number;
  endLine: number;
}
