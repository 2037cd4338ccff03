/** Finds the files of a checkout behind paths that were written on another machine or in another folder. */

import { posix } from 'node:path';
import { groupBy } from '../../group-by.js';
import type { Checkout } from '../checkout/checkout.js';
import { normalise, sharedSteps, stemOf } from '../matching/paths.js';

export interface PathMatch {
  /** The files whose paths share the longest suffix with the reported one. */
  files: string[];
  /** The one of them that the reported path spells out in full, from the root or the top level. */
  spelledOut: string | null;
}

/** Covers every file, scanned or not: a report on one package must not land on its namesake in another. */
export function indexPaths({ top, prefix, files }: Checkout): (reported: string) => PathMatch {
  const byStem = groupBy(files, stemOf);
  const here = `${normalise(top)}/`;

  return (reported) => {
    const path = normalise(reported);
    const local = path.slice(here.length);
    if (path.startsWith(here) && files.has(local)) return { files: [local], spelledOut: local };

    // A runner may have run the compiled `cart.test.js` of `cart.test.ts`.
    const namesakes = byStem.get(stemOf(path)) ?? [];
    const hasSameName = namesakes.some((file) => sharedSteps(file, path) > 0);
    const shared = namesakes.map((file) =>
      hasSameName ? sharedSteps(file, path) : sharedSteps(posix.dirname(file), posix.dirname(path)),
    );
    const most = shared.reduce((a, b) => Math.max(a, b), 0);
    const best = namesakes.filter((_, index) => shared[index] === most);
    const from = (base: string) =>
      best.find((file) => file.startsWith(base) && `/${path}`.endsWith(`/${file.slice(base.length)}`));
    return { files: best, spelledOut: from(prefix) ?? from('') ?? null };
  };
}
