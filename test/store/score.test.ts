import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { score } from '../../src/store/index.js';
import { BARE_CALL, signals, unit } from './builders.js';

describe('score', () => {
  it('puts a test made of bare call checks at the top, and says why', () => {
    const counts = { lines: 99, tests: 1, expects: 4, weakExpects: 4, callExpects: 4, mocks: 6, moduleMocks: 3 };
    expect(score(signals(counts))).toMatchObject({
      score: 64.8,
      finding: 'restates-implementation',
      reasons: [
        '100% of expects are "mock was called"',
        '100% weak assertions',
        '99 lines per test',
        '3 module mocks',
        '3.0 mocks per test',
      ],
    });
  });

  it('scores the tests of a file on their own', () => {
    const units = [14, 6, 11].map((lines) => unit({ ...BARE_CALL, lines }));
    expect(score(signals({ units })).units.map((test) => test.score)).toEqual([53, 52.4, 52.8]);
  });

  it.each([
    ['tautology', { callExpects: 40 }, 0.4],
    ['tautology', { callExpects: 40, helperExpects: 60 }, 0.25],
    ['tautology', { callExpects: 100, callExpectsWith: 100, moduleMocks: 1, mocks: 1 }, 0.5],
    ['tautology', { callExpects: 100, callExpectsCounted: 100, moduleMocks: 1, mocks: 1 }, 0.5],
    ['tautology', { callExpects: 100, callExpectsWith: 50, callExpectsCounted: 50, mocks: 1 }, 0.25],
    ['tautology', { repoTextAsserts: 5, sourceTextAsserts: 5, expects: 40 }, 0.125],
    ['tautology', { sqlTextAsserts: 40 }, 0.2],
    ['tautology', { gitShellouts: 1 }, 0.15],
    ['tautology', { gitShellouts: 30 }, 0.3],
    ['weak', { weakExpects: 30 }, 0.3],
    ['mockBurden', { mocks: 2, moduleMocks: 2 }, 0.25],
    ['mockBurden', { mocks: 20 }, 0.125],
    ['mockBurden', { mocks: 31, tests: 1 }, 1],
    ['cost', { lines: 5000 }, 0.4],
    ['cost', { durationMs: 2500 }, 0.14],
    ['cost', { durationMs: 600_000 }, 0.44],
    ['cost', { similarTo: { file: 'b', share: 0.5 } }, 0.24],
    ['cost', { sharedHarnessLines: 30, sharedHarnessFiles: 44 }, 0.1],
    ['cost', { duplicateOf: 'b' }, 1],
    ['mirror', { digestPins: 2 }, 0.4],
    ['mirror', { countPins: 100 }, 0.2],
    ['mirror', { snapshotAsserts: 5, inlineSnapshots: 50 }, 0.4],
    ['mirror', { deletedFileAsserts: 1 }, 0.25],
    ['mirror', { literalExpects: 100, largeLiteralExpects: 20, literalLines: 40 }, 0],
    ['mirror', { literalLines: 55 }, 0.15],
    ['mirror', { literalExpects: 50, dataSubject: true }, 0.3],
    ['environment', { pythonShellouts: 1 }, 1],
    ['environment', { realWaits: 2, machinePaths: 1 }, 0.9],
    ['environment', { dependencyGates: 3 }, 0.3],
    ['skipped', { skipped: 2 }, 0.2],
    ['skipped', { gatedSuites: 3 }, 0],
    ['skipped', { machineGates: 1 }, 1],
    ['skipped', { focused: 1 }, 1],
  ])('gives %s for %j the level %d', (component, counts, level) => {
    expect(score(signals(counts)).components[component]).toBe(level);
  });

  it('reports churn and failure without scoring them', () => {
    const history = { testCommits: 40, sourceCommits: 40, coChangeCommits: 40, failed: true };
    expect(score(signals(history))).toEqual({ ...score(signals()), ...history });
  });

  it('gives an empty file no points', () => {
    const row = score(signals({ lines: 0, tests: 0, expects: 0 }));
    expect(row).toMatchObject({ score: 0, reasons: [], finding: 'clean', units: [] });
  });

  it('does not round a reason down to nothing', () => {
    const row = score(signals({ lines: 1000, tests: 50, expects: 400, weakExpects: 1, mocks: 1 }));
    expect(row.reasons).toEqual(['20 lines per test', 'under 1% weak assertions', 'under 0.1 mocks per test']);
  });

  it('does without helperExpects', () => {
    expect(score(signals({ helperExpects: undefined, weakExpects: 50 })).components.weak).toBe(0.5);
  });

  it('leaves format marks in a path as they are', () => {
    const path = "é {0} (s) '; --.test.ts";
    expect(score(signals({ duplicateOf: path })).reasons[0]).toBe(`identical to ${path}`);
  });

  it('scores a row again to the same row', () => {
    const row = score(signals({ weakExpects: 7, units: [unit(BARE_CALL)] }));
    expect(score(row)).toEqual(row);
  });

  it('works under node -e, and lets the process end', () => {
    const module = new URL('../../dist/store/index.js', import.meta.url);
    const script = `import('${module}').then(({ score }) => console.log(score(${JSON.stringify(signals())}).finding))`;
    expect(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8', timeout: 60_000 })).toBe('clean\n');
  });
});
