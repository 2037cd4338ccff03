import type { SignalName } from '../../shared/rows.js';

/** What each component is about, in the order of reports. */
export const COMPONENT_MEANINGS: Record<SignalName, string> = {
  tautology: 'checks that restate the code',
  weak: 'assertions that nearly any value passes',
  mockBurden: 'mocks to keep in step with the code',
  cost: 'size, runtime and copied lines',
  mirror: 'snapshots and pasted values',
  environment: 'needs the clock, a tool or one machine',
  skipped: 'tests that never run',
};
