/** Prints the findings file, or saves it in a folder that git ignores. */

import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import type { Place } from '../../../checkout/checkout.js';
import { complaintOf, tryGit } from '../../../checkout/git.js';
import { print, warn } from '../../../output/print.js';
import { causeOf, readInput } from '../../../system/read-input.js';
import { saveNew } from '../../../system/write-output.js';
import { type AuditReport, outcomeOf, verdictOf } from '../report/report.js';
import { type Destination, findDestination } from './destination.js';
import { findingsDocument, instant } from './document.js';

interface Wanted {
  printed: boolean;
  persisted: boolean;
  folder?: string;
}

/** Resolves the branch and the destination first, so that a bad one fails before the scan. */
export async function prepareFindingsFile(place: Place, wanted: Wanted) {
  const branch = await currentBranch(place);
  const destination = wanted.persisted ? findDestination(place, branch, wanted.folder) : null;
  return async function deliver(report: AuditReport): Promise<void> {
    const { judged, skipped, exempted } = report.coverage;
    const outcome = outcomeOf(report);
    // The consumer would take an empty table for a clean suite.
    if (outcome === 'empty' || (outcome === 'incomplete' && judged + skipped + exempted === 0)) {
      throw new InputError(`no findings file was written. ${verdictOf(report)}`);
    }
    const now = new Date();
    const document = findingsDocument(report, branch, now);
    if (destination) for (const note of await persistFindings(document, destination, now)) warn(note);
    if (wanted.printed) await print([document]);
  };
}

async function currentBranch({ root }: Place): Promise<string> {
  const result = await tryGit(root, ['branch', '--show-current']);
  const branch = result.stdout.replace(/\n$/, '');
  if (result.ok && branch !== '') return branch;
  const cause = result.ok ? 'HEAD is detached. Check out a branch' : `git says: ${complaintOf(result)}`;
  throw new InputError(`a findings file belongs to a branch, but ${cause}.`);
}

/** Writes the file, and returns the notes to show the user. */
export async function persistFindings(document: string, destination: Destination, now: Date): Promise<string[]> {
  const { folder, memoryRoot, reason } = destination;
  try {
    const notes = memoryRoot === null ? [] : await ensureIgnored(memoryRoot);
    mkdirSync(folder, { recursive: true });
    const stem = join(folder, `${instant(now).replace(/[-:]/g, '')}-cant-fail-tests`);
    return [...notes, `wrote ${await writeUnderFreeName(stem, document)} (${reason}).`];
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot write a findings file in ${folder}: ${causeOf(error)}.`);
  }
}

/** Keeps findings files out of commits, without editing any file of the user's. */
async function ensureIgnored(memoryRoot: string): Promise<string[]> {
  if (isIgnoredWhole(memoryRoot)) return [];
  const path = join(memoryRoot, '.gitignore');
  mkdirSync(memoryRoot, { recursive: true });
  if (await saveNew(path, '*\n')) return [`created ${path} with "*", so that git ignores the folder.`];
  // Another run may just have written it.
  if (isIgnoredWhole(memoryRoot)) return [];
  throw new InputError(`no findings file was written: ${path} needs a line "*", so that git ignores the folder.`);
}

/** Checks parent folders too: `--findings-dir` may be inside a folder that is already ignored. */
function isIgnoredWhole(folder: string): boolean {
  if (existsSync(join(folder, '.git')) || dirname(folder) === folder) return false;
  const path = join(folder, '.gitignore');
  return (existsSync(path) && /^\* *$/m.test(readInput(path, 'ignore file'))) || isIgnoredWhole(dirname(folder));
}

async function writeUnderFreeName(stem: string, document: string): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const path = attempt === 1 ? `${stem}.md` : `${stem}-${attempt}.md`;
    if (await saveNew(path, document)) return path;
  }
}
