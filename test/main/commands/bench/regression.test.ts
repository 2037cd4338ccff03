import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findFalls, readResults, writeResults } from '../../../../src/main/commands/bench/regression.js';
import { makeRepo } from '../../../support/repo.js';

function result(name, unit, lift = 0.5) {
  const strength = { killRate: { rho: null }, killLift: { rho: lift } };
  return { name, unitsMatched: 9, unitsInReport: 10, fileOwn: null, fileAll: null, readRho: null, unit, strength };
}

const STORED = { margin: 0.02, cases: { shop: { unit: 0.3, strengthKillLift: 0.5, fileOwn: null } } };

test.each([
  ['a rise', result('shop', 0.9), []],
  ['a fall of just the margin', result('shop', 0.28), []],
  ['a larger fall', result('shop', 0.279), [{ figure: 'unit', stored: 0.3, now: 0.279 }]],
  ['a figure that is lost', result('shop', 0.3, null), [{ figure: 'strengthKillLift', stored: 0.5, now: null }]],
])('judges %s', (_, now, falls) => {
  expect(findFalls(STORED, [now])).toMatchObject(falls);
});

test('a case without stored results does not pass', () => {
  expect(() => findFalls(STORED, [result('new', 1)])).toThrow('new has no stored results');
});

test('an update keeps the margin, and the other cases only when asked', async () => {
  const path = join(makeRepo({}, { git: false }).root, 'results.json');
  const updated = async (keepOthers) => {
    await writeResults(path, { ...STORED, margin: 0.1 }, [result('new', 1 / 3)], { keepOthers });
    return readResults(path, { mustExist: true });
  };
  expect(await updated(true)).toMatchObject({ margin: 0.1, cases: { ...STORED.cases, new: { unit: 0.3333 } } });
  expect(Object.keys((await updated(false)).cases)).toEqual(['new']);
});
