/** One record for each term of the score. terms.sql says what a term counts, and docs/reference/score.md is generated from here. */
import type { SignalName } from '../../shared/rows.js';
import type { Counts } from '../../shared/signals.js';

/** A signal whose source lines `explain` can show. */
export type TermSignal =
  | Exclude<keyof Counts, 'tests' | 'helperExpects'>
  | 'cannotFail'
  | 'durationMs'
  | 'similarTo'
  | 'duplicateOf'
  | 'sharedHarnessLines';

/** A term is `n` out of `whole`, and adds `min(most, rate × (n / whole − free))` to the level of its component. */
interface Term {
  component: SignalName;
  /** `explain` shows the lines of `signals`, less those of `except`. */
  signals: TermSignal[];
  except?: (keyof Counts)[];
  rate: number;
  most?: number;
  free?: number;
  /** What `n / whole` is, for the docs. */
  description: string;
  /**
   * {0} is n, {1} the whole, {2} their ratio, {3} that in percent, {4} the file that this one resembles and {5} the
   * number of files that share its setup. "(s)" is dropped when n is 1.
   */
  reason: string;
}

const EXACT_CALLS = '{3:.0f}% of expects check how often or with what';

// biome-ignore format: a table, three lines to a term
export const TERMS: Record<string, Term> = {
  'cannot-fail': { component: 'tautology', signals: ['cannotFail'], rate: 1,
    description: '1 if the audit gates the test, or at least half of the tests of a file',
    reason: 'cannot fail' },
  'bare-calls': { component: 'tautology', signals: ['callExpects'], rate: 1,
    except: ['callExpectsWith', 'callExpectsCounted'],
    description: 'share of bare "was called" checks',
    reason: '{3:.0f}% of expects are "mock was called"' },
  'exact-calls': { component: 'tautology', signals: ['callExpectsWith', 'callExpectsCounted'], rate: 0.5,
    description: 'share of checks of how often or with what a mock was called',
    reason: `${EXACT_CALLS} a mock was called` },
  // Without module mocks the fake was handed in, so its calls are the boundary under test.
  'injected-calls': { component: 'tautology', signals: ['callExpectsWith', 'callExpectsCounted'], rate: 0.25,
    description: 'the same share, in a file without module mocks',
    reason: `${EXACT_CALLS} an injected fake was called` },
  'repo-text': { component: 'tautology', signals: ['repoTextAsserts'], rate: 1,
    description: 'share of assertions on the text of repository files',
    reason: '{0:.0f} of {1:.0f} expects on the text of repository files' },
  'mocked-sql': { component: 'tautology', signals: ['sqlTextAsserts'], rate: 1,
    description: 'share of assertions on SQL text, among mocks',
    reason: '{0:.0f} of {1:.0f} expects on SQL text, among mocks' },
  // With nothing mocked, the SQL is more likely the product, as in a query builder.
  sql: { component: 'tautology', signals: ['sqlTextAsserts'], rate: 0.5,
    description: 'the same share, without mocks',
    reason: '{0:.0f} of {1:.0f} expects on SQL text' },
  // Installers and scaffolders drive git for good reason: alone, this stays below every trigger.
  git: { component: 'tautology', signals: ['gitShellouts'], rate: 0.15, most: 0.3,
    description: 'git shell-outs',
    reason: '{0:.0f} git shell-out(s)' },

  weak: { component: 'weak', signals: ['weakExpects'], rate: 1,
    description: 'share of assertions that nearly any value passes',
    reason: '{3:.0f}% weak assertions' },
  'checks-nothing': { component: 'weak', signals: ['cannotFail'], rate: 1,
    description: '1 if the audit gates the test, or at least half of the tests of a file',
    reason: 'a wrong result passes' },

  'module-mocks': { component: 'mockBurden', signals: ['moduleMocks'], rate: 1 / 8,
    description: 'module mocks',
    reason: '{0:.0f} module mock(s)' },
  stubs: { component: 'mockBurden', signals: ['mocks'], except: ['moduleMocks'], rate: 1 / 16,
    description: 'other mocks per test',
    reason: '{2:.1f} mocks per test' },

  size: { component: 'cost', signals: ['lines'], rate: 0.4 / 100, most: 0.4,
    description: 'lines per test',
    reason: '{2:.0f} line(s) per test' },
  'script-size': { component: 'cost', signals: ['lines'], rate: 0.6 / 1000, most: 0.6,
    description: 'lines of a standalone script',
    reason: '{0:.0f} line(s)' },
  runtime: { component: 'cost', signals: ['durationMs'], rate: 0.4 / 10, most: 0.4,
    description: 'seconds of runtime, with `--timings`',
    reason: 'runs for {0:.0f} ms' },
  similar: { component: 'cost', signals: ['similarTo'], rate: 0.4,
    description: 'part of its lines that another file has too',
    reason: '{3:.0f}% of its lines are also in {4}' },
  duplicate: { component: 'cost', signals: ['duplicateOf'], rate: 1,
    description: '1 if another file is identical',
    reason: 'identical to {4}' },
  harness: { component: 'cost', signals: ['sharedHarnessLines'], rate: 0.3 / 150, most: 0.3,
    description: 'lines of repeated setup',
    reason: '{0:.0f} lines of setup repeated in up to {5} files' },

  digests: { component: 'mirror', signals: ['digestPins'], rate: 0.2,
    description: 'pinned digests',
    reason: '{0:.0f} pinned digest(s)' },
  // Capped low, since most assertions on a length check behaviour.
  counts: { component: 'mirror', signals: ['countPins'], rate: 0.2, most: 0.2,
    description: 'share of pinned sizes',
    reason: '{0:.0f} pinned size(s)' },
  snapshots: { component: 'mirror', signals: ['snapshotAsserts'], rate: 0.6, most: 0.6,
    description: 'file snapshots per test',
    reason: '{0:.0f} file snapshot(s)' },
  'inline-snapshots': { component: 'mirror', signals: ['inlineSnapshots'], rate: 0.2, most: 0.2,
    description: 'share of inline snapshots',
    reason: '{0:.0f} inline snapshot(s)' },
  'deleted-files': { component: 'mirror', signals: ['deletedFileAsserts'], rate: 0.25, most: 0.5,
    description: 'checks that a file stays deleted',
    reason: '{0:.0f} check(s) that a file stays deleted' },
  'data-literals': { component: 'mirror', signals: ['literalExpects'], rate: 0.6, most: 0.6,
    description: 'share of literals compared with a data module',
    reason: '{3:.0f}% of expects compare a data module with literals' },
  // Tests that assert whole results kill mutants, so only the excess counts.
  'literal-lines': { component: 'mirror', signals: ['literalLines'], rate: 1, free: 0.4,
    description: 'part of its lines that are multi-line literal expectations',
    reason: '{3:.0f}% of its lines are literal expectation' },

  python: { component: 'environment', signals: ['pythonShellouts'], rate: 1,
    description: 'python or uv spawns',
    reason: '{0:.0f} python or uv spawn(s)' },
  waits: { component: 'environment', signals: ['realWaits'], rate: 0.2, most: 0.6,
    description: 'waits on the real clock',
    reason: '{0:.0f} real-clock wait(s)' },
  'machine-paths': { component: 'environment', signals: ['machinePaths'], rate: 0.5,
    description: 'reads of the home directory',
    reason: '{0:.0f} read(s) of the home directory' },
  'dependency-gates': { component: 'environment', signals: ['dependencyGates'], rate: 1,
    description: 'part of its tests gated on a tool, device or opt-in',
    reason: '{0:.0f} of {1:.0f} tests gated on a tool, device or opt-in' },

  skipped: { component: 'skipped', signals: ['skipped'], rate: 1,
    description: 'part of its tests that never run',
    reason: '{0:.0f} of {1:.0f} tests skipped' },
  'machine-gates': { component: 'skipped', signals: ['machineGates'], rate: 1,
    description: 'skips gated on one machine',
    reason: '{0:.0f} skip(s) gated on one machine' },
  focused: { component: 'skipped', signals: ['focused'], rate: 1,
    description: 'uses of `.only`',
    reason: '{0:.0f} .only left in' },
};
