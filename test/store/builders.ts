import { openStore } from '../../src/store/index.js';

const COUNTS =
  `helperExpects weakExpects callExpects callExpectsWith callExpectsCounted sqlTextAsserts mocks moduleMocks
  sourceTextAsserts repoTextAsserts literalExpects fixtureImports largeLiteralExpects literalLines snapshotAsserts
  inlineSnapshots digestPins countPins deletedFileAsserts gatedSuites dependencyGates machineGates gitShellouts
  pythonShellouts realWaits machinePaths skipped focused sharedHarnessLines sharedHarnessFiles`.split(/\s+/);
const UNKNOWNS =
  'testCommits sourceCommits coChangeCommits source sourceLines sourceFiles duplicateOf similarTo durationMs'.split(
    ' ',
  );

/** A healthy file of 100 lines, 10 tests and 100 assertions, so that counts read as percentages. */
export function signals(overrides = {}) {
  return {
    ...Object.fromEntries(COUNTS.map((name) => [name, 0])),
    ...Object.fromEntries(UNKNOWNS.map((name) => [name, null])),
    file: 'a.test.ts',
    lines: 100,
    tests: 10,
    expects: 100,
    dataSubject: false,
    failed: false,
    ...overrides,
  };
}

export function unit(overrides = {}) {
  const test = { name: 'works', fullName: 'it works', titlePattern: null, line: 1, endLine: 5, staticCases: 1 };
  return signals({ lines: 5, tests: 1, expects: 1, ...test, ...overrides });
}

export const BARE_CALL = { callExpects: 1, weakExpects: 1 };

export function file(path, overrides = {}, record = {}) {
  return {
    signals: signals({ file: path, ...overrides }),
    language: 'javascript',
    runner: 'vitest',
    contentHash: path,
    lineHashes: [],
    reported: true,
    ...record,
  };
}

export function repo(files, name = 'repo') {
  return { name, root: '/repo', commit: null, files, problems: [], leftOut: [] };
}

export async function judged(files, weights = {}) {
  const store = await openStore();
  try {
    store.setWeights(weights);
    await store.load(repo(files));
    const rows = await store.rows('repo');
    return {
      rows,
      byFile: Object.fromEntries(rows.map((row) => [row.file, row])),
      summary: await store.summary('repo'),
    };
  } finally {
    await store.close();
  }
}

export const range = (start, length) => Array.from({ length }, (_, i) => start + i);
