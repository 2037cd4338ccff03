import type { SignalName } from '../../shared/rows.js';

/**
 * What one term of terms.sql is worth: `min(most, rate × (n / whole − free))` of its component.
 * In `reason`, {0} is n, {1} the whole, {2} their ratio, {3} that in percent, {4} the file that this
 * one resembles and {5} the files that share its setup; "(s)" is dropped when n is 1.
 */
interface Rate {
  rate: number;
  most?: number;
  free?: number;
  reason: string;
}

const EXACT_CALLS = '{3:.0f}% of expects check how often or with what';

const RATES: Record<SignalName, Record<string, Rate>> = {
  tautology: {
    'bare-calls': { rate: 1, reason: '{3:.0f}% of expects are "mock was called"' },
    'exact-calls': { rate: 0.5, reason: `${EXACT_CALLS} a mock was called` },
    // Without module mocks the fake was handed in, so its calls are the boundary under test.
    'injected-calls': { rate: 0.25, reason: `${EXACT_CALLS} an injected fake was called` },
    'repo-text': { rate: 1, reason: '{0:.0f} of {1:.0f} expects on the text of repository files' },
    'mocked-sql': { rate: 1, reason: '{0:.0f} of {1:.0f} expects on SQL text, among mocks' },
    // With nothing mocked, the SQL is more likely the product, as in a query builder.
    sql: { rate: 0.5, reason: '{0:.0f} of {1:.0f} expects on SQL text' },
    // Installers and scaffolders drive git for good reason: alone, this stays below every trigger.
    git: { rate: 0.15, most: 0.3, reason: '{0:.0f} git shell-out(s)' },
  },
  weak: {
    weak: { rate: 1, reason: '{3:.0f}% weak assertions' },
  },
  mockBurden: {
    'module-mocks': { rate: 1 / 8, reason: '{0:.0f} module mock(s)' },
    stubs: { rate: 1 / 16, reason: '{2:.1f} mocks per test' },
  },
  cost: {
    size: { rate: 0.4 / 100, most: 0.4, reason: '{2:.0f} line(s) per test' },
    'script-size': { rate: 0.6 / 1000, most: 0.6, reason: '{0:.0f} line(s)' },
    runtime: { rate: 0.4 / 10, most: 0.4, reason: 'runs for {0:.0f} ms' },
    similar: { rate: 0.4, reason: '{3:.0f}% of its lines are also in {4}' },
    duplicate: { rate: 1, reason: 'identical to {4}' },
    harness: { rate: 0.3 / 150, most: 0.3, reason: '{0:.0f} lines of setup repeated in up to {5} files' },
  },
  mirror: {
    digests: { rate: 0.2, reason: '{0:.0f} pinned digest(s)' },
    // Most asserted lengths are behaviour.
    counts: { rate: 0.2, most: 0.2, reason: '{0:.0f} pinned size(s)' },
    snapshots: { rate: 0.6, most: 0.6, reason: '{0:.0f} file snapshot(s)' },
    'inline-snapshots': { rate: 0.2, most: 0.2, reason: '{0:.0f} inline snapshot(s)' },
    'deleted-files': { rate: 0.25, most: 0.5, reason: '{0:.0f} check(s) that a file stays deleted' },
    'data-literals': { rate: 0.6, most: 0.6, reason: '{3:.0f}% of expects compare a data module with literals' },
    // Tests that assert whole results kill mutants, so only the excess counts.
    'literal-lines': { rate: 1, free: 0.4, reason: '{3:.0f}% of its lines are literal expectation' },
  },
  environment: {
    python: { rate: 1, reason: '{0:.0f} python or uv spawn(s)' },
    waits: { rate: 0.2, most: 0.6, reason: '{0:.0f} real-clock wait(s)' },
    'machine-paths': { rate: 0.5, reason: '{0:.0f} read(s) of the home directory' },
    'dependency-gates': { rate: 1, reason: '{0:.0f} of {1:.0f} tests gated on a tool, device or opt-in' },
  },
  skipped: {
    skipped: { rate: 1, reason: '{0:.0f} of {1:.0f} tests skipped' },
    'machine-gates': { rate: 1, reason: '{0:.0f} skip(s) gated on one machine' },
    focused: { rate: 1, reason: '{0:.0f} .only left in' },
  },
};

export const RATE_ROWS = Object.entries(RATES).flatMap(([component, terms]) =>
  Object.entries(terms).map(([term, rate]) => ({ term, component, most: 1, free: 0, ...rate })),
);
