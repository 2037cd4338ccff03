import { beforeAll, describe, expect, it } from 'vitest';
import { score } from '../../src/store/index.js';
import { WEIGHTS } from '../../src/store/score/weights.js';
import { seeded } from '../support/seeded.js';
import { file, judged, range, signals, unit } from './builders.js';

const random = seeded(2024);
const COUNTS = Object.entries(signals()).flatMap(([name, value]) => (typeof value === 'number' ? [name] : []));

/** Counts that need not even agree with one another. */
const counts = () => ({
  ...Object.fromEntries(COUNTS.map((name) => [name, random(4) ? 0 : random(30)])),
  lines: random(1500),
  expects: random(40),
  sourceLines: random(3000),
  durationMs: random(2) ? null : random(20_000),
  dataSubject: random(5) === 0,
});

const files = range(0, 400).map((i) =>
  file(
    `f${i}`,
    { ...counts(), units: range(1, random(5)).map((line) => unit({ ...counts(), line })) },
    { contentHash: `${random(2000)}`, lineHashes: range(random(8000), 30) },
  ),
);

describe.each([
  ['the default weights', WEIGHTS],
  ['weights that do not total 100', { ...WEIGHTS, tautology: 300, mirror: 0, cost: 0.5 }],
])('with %s', (_, weights) => {
  let rows = [];
  beforeAll(async () => {
    rows = (await judged(files, weights)).rows.flatMap((row) => [row, ...row.units]);
  });

  it('each file and test has one row', () => {
    expect(rows).toHaveLength(files.flatMap(({ signals }) => [signals, ...signals.units]).length);
  });

  it('components stay within 0 and 1, and the score is the sum of their points', () => {
    const total = Object.values(weights).reduce((a, b) => a + b);
    const wrong = rows.filter((row) => {
      const levels = Object.entries(row.components);
      const points = levels.reduce((sum, [name, level]) => sum + (100 * level * weights[name]) / total, 0);
      return !(Math.abs(row.score - points) < 0.050001 && levels.every(([, level]) => level >= 0 && level <= 1));
    });
    expect(wrong).toEqual([]);
  });

  it('every component with points, and every finding, has a reason with a number or a path', () => {
    const unexplained = rows.filter((row) => {
      const scoring = Object.entries(row.components).filter(([name, level]) => level * weights[name] > 0);
      const needed = Math.max(scoring.length, row.finding === 'clean' ? 0 : 1);
      return row.reasons.length < needed || !row.reasons.every((reason) => /\d/.test(reason));
    });
    expect(unexplained).toEqual([]);
  });
});

it('score() gives the same rows as the store', async () => {
  const rows = (await judged(files)).rows.filter((_, i) => i % 16 === 0);
  expect(rows.map(score)).toEqual(rows);
});
