import type { FileAudit } from './audit.js';
import type { MatchedProof } from './proof.js';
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
  /** In a run on one file: the other test files. */
  compared?: ComparedFile[];
  problems: Problem[];
  /** In order of reason and path. */
  leftOut: LeftOut[];
  /** From a saved result of `useless prove`. */
  proofs?: MatchedProof[];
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
  /** Without it, the audit does not count the file. */
  audit?: FileAudit;
}

/** A test file that is not scored, and counts only for the likeness of others. */
export interface ComparedFile extends Pick<FileRecord, 'contentHash' | 'lineHashes'> {
  file: string;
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

/** A part of the repository that was left out on purpose. It never makes a run incomplete. */
export interface LeftOut {
  /** Relative to the root: a file, or a folder with a trailing slash. For `excluded`, the pathspec. */
  path: string;
  reason: 'excluded' | 'fixtures' | 'language' | 'link' | 'repository' | 'runner' | 'sparse' | 'submodule';
  /** How many possible test files it holds. Null if unknown, as in a submodule that is not checked out. */
  files: number | null;
  /** Those files, relative to the root. Absent when the entry comes from a database. */
  paths?: string[];
}

/** Something that an analysis asked of the disk, where git's view of the checkout does not settle the answer. */
export interface Lookup {
  /** The text of `file`, or where `specifier` leads from it, without or with the tsconfig that applies. */
  kind: 'text' | 'import' | 'tsconfig';
  file: string;
  specifier: string;
}
