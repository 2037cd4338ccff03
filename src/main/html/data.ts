/**
 * The data embedded in the page, and the rules that its writer and its script share. Strings are not escaped, because
 * the script only sets them as text. This file is compiled for the browser too, so it imports nothing from Node.
 */

import type { AuditFinding, Coverage } from '../../shared/audit.js';
import type { AuditRule, RuleText } from '../../shared/audit-rules.js';
import type { Language } from '../../shared/facts.js';
import type { ProvedTest } from '../../shared/proof.js';
import type { Finding, SignalName, Summary, Verdict } from '../../shared/rows.js';

/** The page's subject: one repository, or a corpus. */
export interface Subject {
  title: string;
  isCorpus: boolean;
  /** The median score of all files. */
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
  languageNames: Record<Language, string>;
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
  /** Other caveats about the report. */
  notes: string[];
  hasTimings: boolean;
  /** The totals of the mutation reports, in sentences; null without a report. */
  mutation: string[] | null;
  /** Worst first. */
  files: PageFile[];
  audit: AuditFinding[];
}

/** The first and last line, counted from 1. */
export type LineRange = [first: number, last: number];

export interface PageTerm {
  term: string;
  component: SignalName;
  points: number;
  reason: string;
  lines: LineRange[];
}

export interface PageRow extends Pick<Verdict, 'score' | 'finding' | 'strength' | 'strengthCauses'> {
  /** Most points first. */
  terms: PageTerm[];
  triggers: string[];
  kills: string[];
  proof: string[];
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
  /** The embedded source lines, by line number. */
  text: Record<number, string>;
}

export interface PageTest extends PageRow {
  title: string;
  line: number;
  endLine: number;
  /** Absent without a result of `useless prove` for this test. */
  proved?: Pick<ProvedTest, 'verdict' | 'gates'>;
}

export function isFlagged({ finding }: PageRow): boolean {
  return finding !== 'clean';
}

const MAX_LINES_AFTER_START = 8;

/** The lines to show for a marked range. The page embeds the same lines that its script later asks for. */
export function withContext([first, last]: LineRange, context = 2): LineRange {
  return [first - context, Math.min(last + context, first + MAX_LINES_AFTER_START)];
}
