/** Maps paths that were written on another machine or in another folder to files of the checkout. */

import { posix } from 'node:path';
import { groupBy, memoize } from '../../../shared/collections.js';
import type { Checkout } from '../../checkout/checkout.js';
import { indexBySuffix, normalise, stemOf } from '../matching/paths.js';

export interface PathMatch {
  /** The files whose paths share the longest suffix with the reported one. */
  files: string[];
  /** The one among them whose full path, from the root or from git's top level, ends the reported path. */
  spelledOut: string | null;
}

/** Indexes unscanned files too, so that a report on one package cannot match a file of the same name in another. */
export function indexPaths({ top, prefix, files }: Checkout): (reported: string) => PathMatch {
  const byStem = groupBy(files, stemOf);
  const indexesFor = memoize((stem: string) => {
    const candidates = byStem.get(stem) ?? [];
    return { sameName: indexBySuffix(candidates, (file) => file), sameStem: indexBySuffix(candidates, posix.dirname) };
  });
  const here = `${normalise(top)}/`;

  return (reported) => {
    const path = normalise(reported);
    const local = path.slice(here.length);
    if (path.startsWith(here) && files.has(local)) return { files: [local], spelledOut: local };

    // A runner may have run the compiled `cart.test.js` of `cart.test.ts`.
    const { sameName, sameStem } = indexesFor(stemOf(path));
    const best = sameName(path)[0] ?? sameStem(posix.dirname(path))[0] ?? byStem.get(stemOf(path)) ?? [];
    const from = (base: string) =>
      best.find((file) => file.startsWith(base) && `/${path}`.endsWith(`/${file.slice(base.length)}`));
    return { files: best, spelledOut: from(prefix) ?? from('') ?? null };
  };
}
