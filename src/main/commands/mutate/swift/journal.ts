/** Records a Swift run's coverage and verdicts, so that `--resume` loses only the mutant that was running. */

import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, shownPath } from '../../../checkout/checkout.js';
import { type Fingerprint, Journal } from '../../../system/journal.js';
import { causeOf } from '../../../system/read-input.js';
import { startJournal } from '../lifecycle.js';
import type { MutateOptions } from '../options.js';
import { keyOf, type Mutant } from './mutants.js';
import type { Verdict } from './test-runs.js';

/** Mutants by id. `unmeasured` ones lie in code that has no counter. */
export interface SuiteCoverage {
  covered: number[];
  unmeasured: number[];
}

type Entry = ({ suite: string } & SuiteCoverage) | ({ mutant: number } & Verdict);

export class SwiftJournal {
  readonly coverage = new Map<string, SuiteCoverage>();
  readonly verdicts = new Map<number, Verdict>();
  private readonly journal: Journal<Entry>;

  constructor(folder: string, fingerprint: Fingerprint, resume: boolean) {
    this.journal = new Journal(folder);
    for (const entry of startJournal(this.journal, fingerprint, resume)) this.remember(entry);
  }

  add(entry: Entry): void {
    this.journal.add(entry);
    this.remember(entry);
  }

  private remember(entry: Entry): void {
    if ('suite' in entry) this.coverage.set(entry.suite, entry);
    else this.verdicts.set(entry.mutant, entry);
  }
}

/** Code anywhere in the repository, which may hold packages that this one depends on, and the resources of targets. */
const AFFECTS_RESULTS = /\.(?:swift|[chm]|cc|cpp|hpp|mm|modulemap)$|(?:^|\/)(?:Package\.resolved$|Sources\/|Tests\/)/;

export function fingerprintOf(
  checkout: Checkout,
  options: MutateOptions,
  toolchain: string,
  mutants: Mutant[],
): Fingerprint {
  const files = [...checkout.files].filter((path) => AFFECTS_RESULTS.test(path) && !/(?:^|\/)\.build\//.test(path));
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
