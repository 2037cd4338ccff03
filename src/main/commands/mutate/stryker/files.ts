/** Which sources Stryker mutates and which test files it runs, in its own glob language. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import type { Checkout } from '../../../checkout/checkout.js';
import type { Installed } from '../../../checkout/runners/detect.js';
import { isInFixtures, isTestPath, javascriptPaths, mayHoldTests } from '../../../checkout/test-paths.js';
import type { MutateOptions } from '../options.js';
import { filesUnderRoot, parseFilter, selectFiles } from '../options.js';

const COMPONENT = /\.(?:vue|svelte)$/;
/** Build output and tooling. Mutating it would waste time, or break the runner's own configuration. */
const TOOLING_FOLDER =
  /^(?:(?:packages|apps)\/[^/]+\/)?(?:dist|build|coverage|docs?|examples?|scripts|bench(?:marks?)?)\//;
const TOOLING_FILE = /(?:^|\/)\.|\.(?:config|conf|workspace|stories|bench|min)\.\w+$/;

export function sourcePatterns(checkout: Checkout, options: MutateOptions, own: { mutate?: string[] }): string[] {
  if (own.mutate && options.mutate.length === 0 && !options.only) return own.mutate;
  const isShipped = (file: string) => !TOOLING_FOLDER.test(file) && !TOOLING_FILE.test(file);
  const sources = selectFiles(checkout, options, isShipped).filter(isMutable);
  if (sources.length === 0) {
    throw new InputError(`found no JavaScript or TypeScript source to mutate in ${checkout.root}. Check --mutate.`);
  }
  return sources.map(asGlob);
}

function isMutable(file: string): boolean {
  return (javascriptPaths.extension.test(file) || COMPONENT.test(file)) && !isTestPath(file);
}

/** Relative to the root. */
export function testFilesOf(checkout: Checkout): string[] {
  return filesUnderRoot(checkout).filter(
    (file) => javascriptPaths.extension.test(file) && mayHoldTests(file) && !isInFixtures(file),
  );
}

export function testPatterns(checkout: Checkout, filter: string, core: Installed): string[] {
  const schema = join(core.folder, 'schema/stryker-schema.json');
  if (existsSync(schema) && !readFileSync(schema, 'utf8').includes('"testFiles"')) {
    throw new InputError(`--filter needs the testFiles setting, which Stryker ${core.version} lacks. Update Stryker.`);
  }
  const wanted = parseFilter(filter);
  const files = testFilesOf(checkout).filter((file) => wanted.test(file));
  if (files.length === 0) throw new InputError(`--filter ${filter} matches the path of no test file.`);
  return files.map(asGlob);
}

export function leavesTestsOut(checkout: Checkout, filter: string | undefined): boolean {
  const wanted = parseFilter(filter);
  return testFilesOf(checkout).some((file) => !wanted.test(file));
}

/**
 * Stryker turns backslashes into slashes, so brackets are used to escape. Braces expand even in brackets, so they
 * become `?`.
 */
function asGlob(file: string): string {
  return file.replace(/[[(*?]|[{}]|^[!#]/g, (special) => ('[(*?'.includes(special) ? `[${special}]` : '?'));
}
