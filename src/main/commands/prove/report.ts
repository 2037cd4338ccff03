/** The text of `useless prove`: what needs a person's attention, with its evidence, and then the counts. */
import { groupBy } from '../../../shared/collections.js';
import type { Proof, ProvedTest } from '../../../shared/proof.js';
import { faultLines, verdictCounts } from '../../output/faults.js';
import { printable } from '../../output/inert.js';
import { counted, someOf } from '../../output/wording.js';

/** Up to this many tests, those that catch a fault are listed too. */
const FEW = 20;

export function proofText(proof: Proof): string[] {
  const { tests } = proof;
  if (tests.length === 0) return ['No test is new or changed, so there is nothing to prove.\n'];
  const [only] = tests;
  const lines = only && tests.length === 1 ? oneTest(only) : manyTests(tests);
  return [...lines, totals(proof)].map((line) => `${printable(line)}\n`);
}

function entry({ file, line, test, verdict, reason, gates }: ProvedTest): string[] {
  const isSpared = (verdict === 'blind' || verdict === 'runs-nothing') && !gates;
  return [`${file}:${line}  ${test}`, `  ${verdict}${isSpared ? ' (does not gate)' : ''}: ${reason}`, ''];
}

function oneTest(test: ProvedTest): string[] {
  const { killer, survivors, tried, caught } = test;
  const under = (faults: ProvedTest['survivors'], verb: string) =>
    faults.flatMap((fault) => [...faultLines(fault, verb).map((line) => `  ${line}`), '']);
  return [
    ...entry(test),
    ...(killer
      ? [`It failed under ${caught} of ${counted(tried, 'fault')}:`, '', ...under([killer], 'fails when')]
      : []),
    ...(survivors.length > 0 ? [`It passed under ${counted(survivors.length, 'fault')}:`, ''] : []),
    ...under(survivors, 'passes although'),
  ];
}

/** What gates comes last, where a terminal leaves it in view. */
function manyTests(tests: ProvedTest[]): string[] {
  const having = (verdict: string) => tests.filter((test) => test.verdict === verdict);
  const isFew = tests.length <= FEW;
  const unknown = [...groupBy(having('unknown'), ({ cause }) => cause).values()].flatMap((same) => [
    `${counted(same.length, 'test')} unknown: ${same[0]?.reason.replace(/ \(.*/s, '')}`,
    `  ${someOf(same.map(({ file, line }) => `${file}:${line}`))}`,
    '',
  ]);
  return [
    ...(isFew ? [...having('catches'), ...having('unknown')].flatMap(entry) : unknown),
    ...['crashes-only', 'runs-nothing', 'blind'].flatMap(having).flatMap(entry),
  ];
}

function totals({ summary }: Proof): string {
  const hasNextStep = summary.gating > 0 && summary.tests > 1;
  return (
    verdictCounts(summary) + (hasNextStep ? ' See the faults that one test misses with: useless prove FILE:LINE' : '')
  );
}
