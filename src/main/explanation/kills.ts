/** A row's mutation evidence and proof, in sentences. */

import { groupBy } from '../../shared/collections.js';
import type { FileMutation, UnitMutation } from '../../shared/mutation.js';
import type { MatchedProof } from '../../shared/proof.js';
import type { Scored, ScoredUnit } from '../../shared/rows.js';
import { counted, percent } from '../output/wording.js';

/** Below this many covered mutants a kill rate is noise. */
export const ENOUGH_MUTANTS = 5;

export function describeKills({ mutation, source }: Scored | ScoredUnit): string[] {
  if (mutation === undefined) return [];
  if (mutation === null) return ['The mutation reports have nothing on it.'];
  const { covered, killed, killLift, unique, sampled } = mutation;
  if (covered === 0) return [`It covers none of the ${sampled ? 'sampled ' : ''}mutants.`];
  if (killed === null) return [`It covers ${counted(covered, 'mutant')}. The report does not name every killer.`];
  const caveat = covered < ENOUGH_MUTANTS ? ', which is too few to judge by' : ` (${percent(killed, covered)}%)`;
  return [
    `It kills ${killed} of the ${counted(covered, sampled ? 'sampled mutant' : 'mutant')} that it covers${caveat}.`,
    covered >= ENOUGH_MUTANTS && killLift !== null && lift(killLift),
    unique !== null && killed > 0 && uniqueKills(unique),
    sampled && !unique && 'It may still be the only guard against a mutant outside the sample.',
    ...('ownRate' in mutation ? fileSentences(mutation, source) : testSentences(mutation)),
  ].filter((sentence) => sentence !== false);
}

/** `proofs` are those of one file. Unit 0 is the file itself. */
export function describeProof(proofs: MatchedProof[], unit: number): string[] {
  if (unit === 0) {
    const counts = [...groupBy(proofs, ({ verdict }) => verdict)].map(
      ([verdict, { length }]) => `${length} ${verdict}`,
    );
    return counts.length > 0 ? [`${counted(proofs.length, 'test')}: ${counts.join(', ')}.`] : [];
  }
  const proof = proofs.find((each) => each.unit === unit);
  if (!proof) return [];
  const survivors = proof.survivors.map(({ file, line, change }) => `It passes although ${change} (${file}:${line}).`);
  return [`${proof.verdict}: ${proof.reason}.`, ...survivors];
}

function lift(killLift: number): string {
  const points = Math.round(killLift * 100);
  const comparison =
    points === 0 ? 'level with' : `${counted(Math.abs(points), 'point')} ${points > 0 ? 'above' : 'below'}`;
  return `That is ${comparison} the average of all that cover the same mutants.`;
}

function uniqueKills(unique: number): string {
  return unique === 0 ? 'Others make each of its kills too.' : `Nothing else kills ${unique} of them.`;
}

function fileSentences({ ownCovered, ownKilled }: FileMutation, source: string | null): (string | false)[] {
  return [ownKilled !== null && !!ownCovered && `In ${source} it kills ${ownKilled} of ${ownCovered}.`];
}

function testSentences({ redundantWith: other, inSubset, pooledWith }: UnitMutation): (string | false)[] {
  return [
    other !== null &&
      `${Math.floor(other.share * 100 + 1e-9)}% of its kills are also made by ${other.file}:${other.line}.`,
    inSubset === true && 'It is in the subset that keeps every kill.',
    inSubset === false && 'It is outside the subset that keeps every kill, but may guard code that was not mutated.',
    pooledWith > 0 && `These figures are shared with ${counted(pooledWith, 'other test')} of this title.`,
  ];
}
