import { expect, test } from 'vitest';
import { judgeOutcomes } from '../../dist/store/index.js';

const SITE = { skipped: false, spared: false, runsNoProduction: false, checksTypes: false, checksResources: false };
const site = (number: number, facts = {}) => ({
  site: number,
  ...SITE,
  readsSource: false,
  usesOpaqueCode: false,
  outOfTime: false,
  ...facts,
});
const ran = (number: number, facts = {}) => ({
  site: number,
  status: 'done',
  reached: 2,
  passedOver: 0,
  spawned: false,
  ...facts,
});
const attempt = (number: number, fault: number, outcome: string, facts = {}) => ({
  ...{ site: number, fault, outcome, hit: true, sampled: true },
  ...facts,
});

test('lift compares a test with those that drew the same faults, and ignores what was not sampled', async () => {
  const verdicts = await judgeOutcomes({
    sites: [site(0), site(1)],
    cases: [ran(0), ran(1)],
    attempts: [
      ...[attempt(0, 4, 'assertion'), attempt(0, 8, 'crash')],
      ...[attempt(1, 4, 'pass'), attempt(1, 8, 'hang'), attempt(1, 12, 'assertion', { sampled: false })],
    ],
  });
  expect(verdicts).toMatchObject([
    { verdict: 'catches', tried: 2, caught: 2, lift: 0.25 },
    { verdict: 'catches', tried: 3, caught: 2, lift: -0.25 },
  ]);
});

test('a fault that the sample passed over counts in lift as one with no surplus', async () => {
  const verdicts = await judgeOutcomes({
    sites: [site(0), site(1), site(2)],
    cases: [ran(0, { passedOver: 4 }), ran(1), ran(2, { passedOver: 2 })],
    attempts: [attempt(0, 4, 'assertion'), attempt(1, 4, 'pass'), attempt(2, 8, 'assertion', { sampled: false })],
  });
  expect(verdicts.map(({ lift }) => lift)).toEqual([0.1, -0.5, 0]);
});

test('only a complete and confirmed search convicts', async () => {
  const confirmation = 'confirmed';
  const rows = [
    [{}, { confirmation }, 'blind'],
    [{}, {}, 'not-repeatable'],
    [{}, { status: 'budget' }, 'budget'],
    [{}, { confirmation, spawned: true }, 'elsewhere'],
    [{ usesOpaqueCode: true }, { confirmation }, 'elsewhere'],
    [{ checksTypes: true }, { confirmation }, 'types'],
    [{ checksResources: true }, { confirmation }, 'resources'],
  ];
  const verdicts = await judgeOutcomes({
    sites: rows.map(([facts], index) => site(index, facts)),
    cases: rows.map(([, facts], index) => ran(index, facts)),
    // A forced throw that comes out of the test, and a failure whose fault never ran, are no catches.
    attempts: rows.flatMap((_, at) => [
      attempt(at, 4, 'pass'),
      attempt(at, -5, 'crash'),
      attempt(at, 8, 'assertion', { hit: false }),
    ]),
  });
  expect(verdicts.map(({ verdict, cause }) => cause ?? verdict)).toEqual(rows.map((row) => row[2]));
});
