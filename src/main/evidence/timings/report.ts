/** The common form that every timing format is parsed into. */
import type { Timing } from '../../../shared/signals.js';
import type { ReportedTitle } from '../matching/titles.js';

export interface ReportedCase extends ReportedTitle {
  /** Null for a case that did not run. */
  timing: Timing | null;
}

/** Cases that are believed to come from one file. */
export interface ReportedGroup {
  /** As the runner wrote it, on whatever machine that was; null when the report names no file. */
  file: string | null;
  /** What the report says of the file as a whole. Without a duration, the cases are added up. */
  durationMs?: number;
  failed?: boolean;
  cases: ReportedCase[];
}

export interface TimingReport {
  groups: ReportedGroup[];
}

/** An element of an XML report. */
export interface XmlElement {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
}

/** Returns null for a document in another format, and throws an InputError for a malformed one in this format. */
export type Format<Document> = (document: Document, path: string) => ReportedGroup[] | null;

export const WHAT = 'timing report';

/** Runners' reports, or each file's timing by its path from the root. */
export type Timings = TimingReport | ReadonlyMap<string, Timing>;
