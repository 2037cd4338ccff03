/** Which files the command reads. */

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { openCheckout, type Place, placeOf } from '../../checkout/checkout.js';
import { loadConfig } from '../../checkout/config.js';
import { loadMutationReport } from '../../evidence/mutation/load.js';
import { type Cutoff, cutOff } from '../../output/page.js';
import { describeProblem } from '../../output/problems.js';
import { rankRepo } from '../../pipeline/repo.js';
import { pathBelow } from '../../system/paths.js';
import { ignoredIn } from './ignored.js';
import { loadScan, type ReadRow } from './row.js';

interface RowChoice extends Cutoff {
  root: string;
  scan?: string;
  mutation: string[];
  files: string[];
}

type Warn = (message: string) => void;

export async function chooseRows(choice: RowChoice, warn: Warn): Promise<ReadRow[]> {
  const { scan, mutation, files } = choice;
  if (scan && mutation.length > 0) {
    throw new InputError('--mutation cannot be added to a --scan. Give it to the scan: useless --mutation F --json F.');
  }
  const place = placeOf(choice.root);
  const rows = scan ? loadScan(scan) : await rank(place, mutation, warn);
  if (rows.length === 0) throw new InputError(`no test files found in ${scan ?? place.root}.`);
  if (files.length > 0) return files.map((file) => rowOf(file, rows, place));
  return cutOff(scan ? rows : await withoutIgnored(rows, place), choice);
}

/** A scan without git ranks ignored files too, and they would take the places of files that can be read. */
async function withoutIgnored(rows: ReadRow[], { root }: Place): Promise<ReadRow[]> {
  const checkout = await openCheckout(root);
  const isIgnored = ignoredIn(checkout);
  const kept = rows.filter(({ file }) => !isIgnored(checkout.prefix + file));
  if (kept.length > 0) return kept;
  throw new InputError(`every test file in ${root} is ignored by git's rules, and ignored files are never sent.`);
}

async function rank(place: Place, mutation: string[], warn: Warn): Promise<ReadRow[]> {
  const reports = mutation.map((path) => loadMutationReport(path));
  const { exclusions, ...settings } = await loadConfig(place);
  const { rows, warnings, record } = await rankRepo({ root: place.root, patterns: exclusions, ...settings });
  for (const message of [...warnings, ...record.problems.map(describeProblem)]) warn(message);
  if (reports.length === 0) return rows;
  const { joinMutation } = await import('../../evidence/mutation/join.js');
  const joined = joinMutation(rows, reports, place.root);
  for (const note of joined.summary.notes) warn(note);
  return joined.rows;
}

/** Resolves `given` against the root, as reports show paths, or else against the current folder. */
function rowOf(given: string, rows: ReadRow[], { root }: Place): ReadRow {
  const paths = [resolve(root, given), resolve(given)].map((path) => pathBelow(root, inRealFolder(path)));
  if (paths.every((path) => path === null)) throw new InputError(`--file ${given} lies outside the root ${root}.`);
  const [row] = paths.flatMap((path) => rows.filter(({ file }) => file === path));
  if (row) return row;
  throw new InputError(`--file ${given} is not among the scan's test files. useless --top 0 lists them.`);
}

function inRealFolder(path: string): string {
  return existsSync(path) ? join(realpathSync.native(dirname(path)), basename(path)) : path;
}
