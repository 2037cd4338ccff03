/** Finds the files of a checkout behind paths that were written on another machine or in another folder. */

import { posix } from 'node:path';
import { groupBy, memoize } from '../../../shared/collections.js';
import type { Checkout } from '../../checkout/checkout.js';
import { indexBySuffix, normalise, stemOf } from '../matching/paths.js';

export interface PathMatch {
  /** The files whose paths share the longest suffix with the reported one. */
  files: string[];
  /** The one of them that the reported path spells out in full, from the root or the top level. */
  spelledOut: string | null;
}

/** Covers every file, scanned or not: a report on one package must not land on its namesake in another. */
export function indexPaths({ top, prefix, files }: Checkout): (reported: string) => PathMatch {
  const byStem = groupBy(files, stemOf);
  const namesakesOf = memoize((stem: string) => {
    const namesakes = byStem.get(stem) ?? [];
    return { sameName: indexBySuffix(namesakes, (file) => file), sameStem: indexBySuffix(namesakes, posix.dirname) };
  });
  const here = `${normalise(top)}/`;

  return (reported) => {
    const path = normalise(reported);
    const local = path.slice(here.length);
    if (path.startsWith(here) && files.has(local)) return { files: [local], spelledOut: local };

    // A runner may have run the compiled `cart.test.js` of `cart.test.ts`.
    const { sameName, sameStem } = namesakesOf(stemOf(path));
    const best = sameName(path)[0] ?? sameStem(posix.dirname(path))[0] ?? byStem.get(stemOf(path)) ?? [];
    const from = (base: string) =>
      best.find((file) => file.startsWith(base) && `/${path}`.endsWith(`/${file.slice(base.length)}`));
    return { files: best, spelledOut: from(prefix) ?? from('') ?? null };
  };
}
