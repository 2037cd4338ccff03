import type { FileAudit } from './audit/records.js';
import type { Signals } from './signals.js';

/** One repository's analysis, as the store takes it. */
export interface RepoRecord {
  name: string;
  root: string;
  /** Null outside git and before the first commit. */
  commit: string | null;
  /** Where it was cloned from, without credentials. */
  url?: string;
  /** Stands for all that the analysis depends on. Absent when the next run must examine the repository again. */
  fingerprint?: string;
  files: FileRecord[];
  problems: Problem[];
}

/** A repository that could not be cloned or read. */
export interface FailedRepo extends Pick<RepoRecord, 'name' | 'root' | 'url'> {
  failure: string;
}

/** The facts that one analysis of a repository used, by cache key. */
export interface UsedFacts {
  /** Those that came from the cache. */
  kept: Set<string>;
  /** The others, as JSON. */
  added: Map<string, string>;
}

export interface FileRecord {
  /** With their likeness still blank: the store compares the files. */
  signals: Signals;
  language: string;
  runner: string | null;
  /** Of the text with LF line ends and no BOM, so that equal hashes mean a duplicate. */
  contentHash: string;
  /** Signed 32-bit hashes of the lines that say something, in order. */
  lineHashes: number[];
  /** False when `--since` leaves the file out of the report. It still counts for likeness. */
  reported: boolean;
  /** Absent when no audit was asked for. */
  audit?: FileAudit;
}

/** A file that was examined in part (`syntax`) or not at all. */
export interface Problem {
  file: string;
  kind: 'syntax' | 'unread' | 'unsupported';
  line: number | null;
  cause: string;
  /** False where no test or assertion can be lost: in production code, or in a broken file that no test uses. */
  hidesTests: boolean;
}
