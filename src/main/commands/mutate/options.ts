/** The options of `useless mutate`, and the language, sources and tests that they select. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { type Checkout, shownPath } from '../../checkout/checkout.js';
import { parsePathspec } from '../../checkout/pathspec.js';
import { javascriptPaths, swiftPaths } from '../../checkout/test-paths.js';
import type { WorkingCopy } from '../../system/working-copy.js';

/** The options of `useless mutate`, for any language. */
export type RepoCopy = WorkingCopy<Checkout>;

export interface MutateOptions {
  /** The package to mutate, as an absolute real path. */
  root: string;
  /** Git pathspecs, relative to the root, that select the sources. Empty means the language's default. */
  mutate: string[];
  /** With `--flagged`, the only sources to mutate, relative to the root. Otherwise null. */
  only: ReadonlySet<string> | null;
  /** The most mutants to run; Infinity for all. */
  max: number;
  /** The same seed draws the same sample of the same mutants. */
  seed: number;
  /** With `none`, every test runs against every mutant. */
  coverage: 'suite' | 'none';
  /** A regular expression that selects the tests: by id in Swift, by file in JavaScript. */
  filter: string | undefined;
  /** How long one run of the tests may take. */
  timeoutMs: number;
  /** Where the report goes, as an absolute path. */
  out: string;
  /** Skip the mutants that an interrupted run finished. */
  resume: boolean;
  /** Updates the progress line. */
  show(status: string): void;
}

/** `--filter`, which selects every test when it is not given. */
export function parseFilter(filter = ''): RegExp {
  try {
    return new RegExp(filter);
  } catch {
    throw new InputError(`--filter needs a regular expression, got "${filter}".`);
  }
}

/** The checkout's files under its root, relative to the root. */
export function filesUnderRoot(checkout: Checkout): string[] {
  const under = [...checkout.files].filter((file) => file.startsWith(checkout.prefix));
  return under.map((file) => shownPath(checkout, file));
}

/** The files that `--mutate` and `--flagged` select. `isDefault` applies when there is no including pathspec. */
export function selectFiles(
  checkout: Checkout,
  { mutate, only }: Pick<MutateOptions, 'mutate' | 'only'>,
  isDefault: (file: string) => boolean,
): string[] {
  const pathspecs = mutate.map((pattern) => parsePathspec(checkout, pattern));
  const includes = pathspecs.filter(({ excludes }) => !excludes);
  const excludes = pathspecs.filter(({ excludes }) => excludes);
  return filesUnderRoot(checkout).filter((file) => {
    const isIn = (specs: typeof pathspecs) => specs.some(({ matches }) => matches(checkout.prefix + file));
    if (isIn(excludes) || (only && !only.has(file))) return false;
    return includes.length > 0 ? isIn(includes) : only !== null || isDefault(file);
  });
}

/**
 * Decided by the manifest. If there are both, as when a Swift package has JS tooling, most of the selected files
 * decide.
 */
export function languageToMutate(
  checkout: Checkout,
  selection: Pick<MutateOptions, 'mutate' | 'only'>,
): 'javascript' | 'swift' {
  const has = (manifest: string) => existsSync(join(checkout.root, manifest));
  if (!has('Package.swift')) {
    if (has('package.json')) return 'javascript';
    throw new InputError(
      `${checkout.root} has no package.json or Package.swift. Give --root a JavaScript or Swift package.`,
    );
  }
  if (!has('package.json')) return 'swift';
  const files = selectFiles(checkout, selection, () => true);
  const count = (extension: RegExp) => files.filter((file) => extension.test(file)).length;
  return count(swiftPaths.extension) > count(javascriptPaths.extension) ? 'swift' : 'javascript';
}
