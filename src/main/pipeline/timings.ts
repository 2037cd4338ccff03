import type { Timing } from '../../shared/signals.js';
import { type Checkout, shownPath } from '../checkout/checkout.js';
import { matchTimings } from '../evidence/timings/match.js';
import type { Timings } from '../evidence/timings/report.js';
import type { LinkedFile } from './link/linked-file.js';

interface Timed {
  of(path: string): { timing: Timing | null; unitTimings?: (Timing | null)[] };
  warning: string | null;
}

export function timingsOf(checkout: Checkout, linked: LinkedFile[], timings: Timings = new Map()): Timed {
  if (!('groups' in timings)) {
    return { of: (path) => ({ timing: timings.get(shownPath(checkout, path)) ?? null }), warning: null };
  }
  const titled = linked.map(({ path, tests, module }) => ({
    file: path,
    units: tests,
    hosts: module.hosts.map((host) => host.path),
  }));
  const { files, units, cases, unmatched } = matchTimings(timings, checkout, titled);
  let warning = null;
  if (unmatched > 0) warning = `--timings: ${unmatched} of ${cases} cases could not be matched to a test file.`;
  else if (files.size === 0) warning = '--timings: no test ran in these reports, so no runtime is scored.';
  return { of: (path) => ({ timing: files.get(path) ?? null, unitTimings: units.get(path) }), warning };
}
