import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import type { Checkout } from '../../checkout/checkout.js';
import { javascriptPaths } from '../../checkout/languages/javascript.js';
import { swiftPaths } from '../../checkout/languages/swift.js';
import type { MutateOptions } from './options.js';
import { selectFiles } from './sources.js';

/** The manifest decides. A Swift package can have a package.json for its tools, and then the selected files do. */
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
