/** Compares the tests of the repositories `before` and `after`, which are the two sides of one change. */
import { AUDIT_RULES, type AuditRule, SITUATION_REPAIRS } from '../../shared/audit-rules.js';
import { CHANGE_KINDS, type ComparedTest, type LocatedChange, type SuiteCounts } from '../../shared/review.js';
import type { Database } from '../database.js';

/** From the surest sign that two tests are one to the least sure. */
const TEST_KEYS = [
  ['file', 'full_name', 'code'],
  ['full_name', 'code'],
  ['name', 'code'],
  ['file', 'full_name'],
  ['file', 'code'],
  ['code'],
];

/** Each round pairs only tests that are each other's best match, which frees their second best. */
const MAX_ROUNDS = 10;
const VALUES_PER_CHECK = 26;

const NO_TESTS: SuiteCounts = { tests: 0, cannotFail: 0, skipped: 0 };

type ChangeRow = Omit<LocatedChange, 'repair'> & {
  rule: AuditRule | null;
  situation: keyof typeof SITUATION_REPAIRS | null;
};

/** To be called once, on a database in memory. */
export async function compareSides(database: Database, before: ComparedTest[], after: ComparedTest[]) {
  const counted = await database.objects<SuiteCounts & { side: string }>('review/counts');
  const countsOf = (name: string): SuiteCounts => {
    const { tests, cannotFail, skipped } = counted.find(({ side }) => side === name) ?? NO_TESTS;
    return { tests, cannotFail, skipped };
  };
  const counts = { before: countsOf('before'), after: countsOf('after') };
  if (before.length + after.length === 0) return { counts, changes: [], followed: [] };

  await load(database, before, after);
  await followTests(database, Math.min(before.length, after.length));
  for (const how of ['code', 'subject']) await database.run('review/pair-checks', { how });
  await database.run('review/pair-similar-checks');
  await database.run('review/pair-checks', { how: 'order' });
  await database.define('review/check-changes');

  const rows = await database.objects<ChangeRow>('review/changes');
  const changes = rows.map(({ rule, situation, ...change }): LocatedChange => {
    const repair = situation
      ? SITUATION_REPAIRS[situation]
      : (rule ? AUDIT_RULES[rule] : CHANGE_KINDS[change.kind]).repair;
    return { ...change, repair };
  });
  const followed = await database.objects<Record<'oldFile' | 'oldName' | 'file' | 'name', string>>('review/followed');
  return { counts, changes, followed };
}

async function load(database: Database, before: ComparedTest[], after: ComparedTest[]): Promise<void> {
  const tests = [...before, ...after];
  const sideOf = (testId: number) => (testId < before.length ? 'before' : 'after');
  const checks = tests.flatMap((test) => test.checks);
  const testIds = tests.flatMap((test, id) => test.checks.map(() => id));
  await database.expect(checks.length * VALUES_PER_CHECK);
  await database.define('review/schema');
  await database.append('compared_tests', tests, { id: (_, id) => id, repo: (_, id) => sideOf(id) });
  await database.append('compared_checks', checks, {
    id: (_, id) => id,
    testId: (_, id) => testIds[id],
    repo: (_, id) => sideOf(testIds[id] as number),
  });
}

/** Stops as soon as one side has no test left, as it does after the first round in most changes. */
async function followTests(database: Database, mostPairs: number): Promise<void> {
  let pairs = 0;
  const pairsMore = async (script: string, bound?: Record<string, unknown>): Promise<boolean> => {
    if (pairs === mostPairs) return false;
    await database.run(script, bound);
    const earlier = pairs;
    pairs = (await database.select<{ n: number }>('select count(*)::integer as n from test_pairs'))[0]?.n ?? 0;
    return pairs > earlier;
  };
  for (const key of TEST_KEYS) await pairsMore('review/follow-identical', { key });
  for (let round = 0; round < MAX_ROUNDS; round++) if (!(await pairsMore('review/follow-similar'))) break;
}
