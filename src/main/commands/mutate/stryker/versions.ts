/** Which Stryker works with which Node and which version of a test runner. */
import semver from 'semver';
import type { RunnerName } from './runner.js';

/** The last release of each major version, newest first, with the oldest Node of its `engines`. */
export const RELEASES = [
  { version: '10.1.1', node: 22 },
  { version: '9.6.1', node: 20 },
  { version: '8.7.1', node: 18 },
];

export const SUPPORTED_STRYKER = '>=8';

interface Requirement {
  /** Versions of the runner. */
  runner: string;
  /** The versions of Stryker that work with them; null if none does. */
  stryker: string | null;
}

/** The peer ranges of Stryker's plugins, for when none is installed to say so. */
const DECLARED: Record<RunnerName, Requirement[]> = {
  vitest: [
    { runner: '<0.31.2', stryker: null },
    { runner: '<2', stryker: '<9' },
  ],
  jest: [],
  mocha: [
    { runner: '<7.2 || >=13', stryker: null },
    { runner: '12', stryker: '>=10' },
    { runner: '11', stryker: '>=8.7' },
  ],
};

/** What the peer ranges allow, and yet fails. */
const UNDECLARED: Record<RunnerName, Requirement[]> = {
  vitest: [
    // Vitest 5 joins titles with " > ", so an older plugin selects no test for any mutant.
    { runner: '>=5', stryker: '>=10.1' },
    // An older plugin records no coverage.
    { runner: '>=4.1', stryker: '>=9.6.1' },
  ],
  // The plugin refuses to record coverage per test.
  jest: [{ runner: '<24', stryker: null }],
  mocha: [],
};

/** What to use instead of a version that no Stryker can run. */
export const USABLE: Record<RunnerName, string> = {
  vitest: 'Vitest 2 to 4',
  jest: 'Jest 24 or later',
  mocha: 'mocha 7.2 to 11',
};

/** A prerelease counts as its release. What is no version or no range rules nothing out. */
export function fits(version: string | undefined, range: string | undefined): boolean {
  const plain = semver.coerce(version);
  return !plain || !semver.validRange(range) || semver.satisfies(plain, range as string);
}

/** `peerRange` is what an installed plugin asks of the runner. It may be newer than our table, and so replaces it. */
export function worksWith(
  stryker: string | undefined,
  runner: { name: RunnerName; version: string | undefined },
  peerRange?: string,
): boolean {
  if (!semver.coerce(runner.version)) return true;
  const requirements = [...UNDECLARED[runner.name], ...(peerRange ? [] : DECLARED[runner.name])];
  const isMet = (need: Requirement) =>
    !fits(runner.version, need.runner) || (need.stryker !== null && fits(stryker, need.stryker));
  return fits(runner.version, peerRange) && requirements.every(isMet);
}
