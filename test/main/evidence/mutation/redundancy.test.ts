import { expect, test } from 'vitest';
import { MODULUS, seeded } from '../../../support/seeded.js';
import { join, report, row } from './builders.js';

/** `killers` lists, for each mutant, the tests that kill it. Every test covers every mutant. */
function joinKills(durations, killers) {
  const tests = durations.map((durationMs, index) => ({ fullName: `t${index}`, durationMs }));
  const names = tests.map(({ fullName }) => fullName);
  const mutants = killers.map((ids) => [[...names.keys()], ids]);
  return join([row('a.test.js', tests)], report({ 'a.test.js': names }, { 'a.js': mutants }));
}

const inSubset = ({ units }) => units.flatMap((unit, index) => (unit.inSubset ? index : []));

test('of two tests without a unique kill, only one is outside the subset', () => {
  const joined = joinKills([null, null], [[0, 1]]);
  expect([joined.summary.redundantUnits, inSubset(joined)]).toEqual([2, [0]]);
});

test('with timings, two quick tests replace a slow one', () => {
  const killers = [0, 1].map((quick) => [quick, 2]);
  expect(inSubset(joinKills([null, null, null], killers))).toEqual([2]);
  const timed = joinKills([0, 20, 1500], killers);
  expect(inSubset(timed)).toEqual([0, 1]);
  expect(timed.summary.subset).toMatchObject({ weightedBy: 'runtime', outside: { tests: 1, lines: 3, seconds: 1.5 } });
});

test('a partner must make 90% of the kills', () => {
  const partnerOf = (shared) => joinKills([1, 1, 1], [...Array(shared).fill([0, 1]), [0, 2]]).units[0].redundantWith;
  expect(partnerOf(9)).toMatchObject({ test: 'a.test.js: t1', share: 0.9 });
  expect(partnerOf(8)).toBeNull();
});

test.each([1, 2, 3, 4, 5, 6])('random kills, seed %i, agree with a search of every pair', (seed) => {
  const below = seeded(seed);
  const random = () => below(MODULUS) / MODULUS;
  const skills = Array.from({ length: 12 }, () => random() * (0.4 + seed / 10));
  const killers = Array.from({ length: 60 }, () => [...skills.keys()].filter((test) => random() < skills[test]));
  const joined = joinKills(
    skills.map(() => random() * 50),
    killers,
  );
  const kept = inSubset(joined);
  const keptKillers = killers.filter((ids) => ids.length > 0).map((ids) => ids.filter((id) => kept.includes(id)));
  expect(keptKillers).not.toContainEqual([]);
  for (const test of kept) expect(keptKillers).toContainEqual([test]);

  for (const [test, unit] of joined.units.entries()) {
    const kills = killers.filter((ids) => ids.includes(test));
    const others = [...skills.keys()].filter((other) => other !== test);
    const best = Math.max(...others.map((other) => kills.filter((ids) => ids.includes(other)).length)) / kills.length;
    expect(unit.redundantWith?.share).toBe(unit.unique === 0 && best >= 0.9 ? best : undefined);
  }
});
