/** What a run has learned so far, a line at a time, so that `--resume` loses only the mutant that was running. */

import { hash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, shownPath } from '../../../checkout/checkout.js';
import { causeOf } from '../../../system/read-input.js';
import { cannotResume } from '../lifecycle.js';
import type { MutateOptions } from '../options.js';
import { keyOf, type Mutant } from './mutants.js';
import type { Verdict } from './test-runs.js';

/** Mutants by id. `unmeasured` ones lie in code that has no counter. */
export interface SuiteCoverage {
  covered: number[];
  unmeasured: number[];
}

/** All that the results depend on, by the name that a user knows it under. */
export type Fingerprint = Record<string, string>;

type Entry = ({ suite: string } & SuiteCoverage) | ({ mutant: number } & Verdict);

export class Journal {
  readonly coverage = new Map<string, SuiteCoverage>();
  readonly verdicts = new Map<number, Verdict>();
  private readonly path: string;

  /** Goes on from the journal in `folder`, if there is one. */
  constructor(folder: string, fingerprint: Fingerprint) {
    this.path = join(folder, 'swift-journal.jsonl');
    // A killed run can leave its last line unfinished.
    const lines = existsSync(this.path) ? readFileSync(this.path, 'utf8').split('\n').slice(0, -1) : [];
    const [header = JSON.stringify(fingerprint), ...entries] = lines;
    // A run that learned nothing, such as one stopped by a failing test, has nothing that could be stale.
    if (entries.length > 0) refuseStale(JSON.parse(header), fingerprint);
    for (const entry of entries) this.remember(JSON.parse(entry));
    writeFileSync(this.path, [JSON.stringify(fingerprint), ...entries, ''].join('\n'));
  }

  get isEmpty(): boolean {
    return this.coverage.size + this.verdicts.size === 0;
  }

  add(entry: Entry): void {
    appendFileSync(this.path, `${JSON.stringify(entry)}\n`);
    this.remember(entry);
  }

  private remember(entry: Entry): void {
    if ('suite' in entry) this.coverage.set(entry.suite, entry);
    else this.verdicts.set(entry.mutant, entry);
  }
}

function refuseStale(before: Fingerprint, now: Fingerprint): void {
  const changed = Object.keys({ ...now, ...before }).find((name) => before[name] !== now[name]);
  if (changed !== undefined) throw cannotResume(changed);
}

/** Code anywhere in the repository, which may hold packages that this one depends on, and the resources of targets. */
const SHAPES_RESULTS = /\.(?:swift|[chm]|cc|cpp|hpp|mm|modulemap)$|(?:^|\/)(?:Package\.resolved$|Sources\/|Tests\/)/;

export function fingerprintOf(
  checkout: Checkout,
  options: MutateOptions,
  toolchain: string,
  mutants: Mutant[],
): Fingerprint {
  const files = [...checkout.files].filter((path) => SHAPES_RESULTS.test(path) && !/(?:^|\/)\.build\//.test(path));
  return {
    '--mutate': JSON.stringify(options.mutate),
    '--flagged': JSON.stringify(options.only && [...options.only].sort()),
    '--max': String(options.max),
    '--seed': String(options.seed),
    '--coverage': options.coverage,
    '--filter': options.filter ?? '',
    '--timeout': String(options.timeoutMs),
    'the toolchain': toolchain,
    ...Object.fromEntries(files.map((path) => [shownPath(checkout, path), hashOf(join(checkout.top, path))])),
    'the list of mutants': hash('sha256', mutants.map(keyOf).join('\n')),
  };
}

function hashOf(path: string): string {
  try {
    return hash('sha256', readFileSync(path));
  } catch (error) {
    return causeOf(error);
  }
}
