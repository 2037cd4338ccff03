import type { Finding } from '../../shared/rows.js';

/** What to ask while reading a file that has the finding. None of it is a reason to delete a test unread. */
export const FINDING_GUIDANCE: Readonly<Record<Finding, string>> = {
  duplicate: 'Another file has the same text. Find out whether the two copies run against different code.',
  'overlapping-tests':
    'Nearly all of its lines are in another file. Compare the two: the few that differ may reach another entry point.',
  'source-inspection':
    'It mostly asserts on the text of repository files. Ask whether that text is a promise to someone, or only how the code is written today.',
  'restates-implementation':
    'It mostly repeats what the code does, or runs on one machine only. Name a real bug that would make it fail.',
  'external-dependency':
    'It needs a program, device or opt-in from outside. Decide whether it belongs with the unit tests or in a suite that provides those.',
  'oversized-unit':
    'The test strains against a very large module. Look for a seam in the source before reshaping the test.',
  'transcribes-fixture':
    'It copies data that must be pasted again at every change. Keep the values that are promised, and assert properties of the rest.',
  review: 'No one pattern dominates, but its reasons add up to a file worth reading.',
  clean: 'Nothing here calls for attention.',
};

/** In order of precedence: a row gets the first finding whose trigger fires. */
export const FINDING_ORDER = Object.keys(FINDING_GUIDANCE) as readonly Finding[];
