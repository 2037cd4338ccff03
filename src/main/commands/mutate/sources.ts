import { type Checkout, shownPath } from '../../checkout/checkout.js';
import { parsePathspec } from '../../checkout/pathspec.js';
import type { MutateOptions } from './options.js';

/** The checkout's files under its root, relative to the root. */
export function filesUnderRoot(checkout: Checkout): string[] {
  const under = [...checkout.files].filter((file) => file.startsWith(checkout.prefix));
  return under.map((file) => shownPath(checkout, file));
}

/** The files that `--mutate` and `--flagged` leave. `isDefault` chooses when no pathspec includes anything. */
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
