import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, shownPath } from '../../../checkout/checkout.js';
import { causeOf } from '../../../system/read-input.js';
import type { MutateOptions } from '../options.js';
import type { Fingerprint } from './journal.js';
import { keyOf, type Mutant } from './mutants.js';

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
