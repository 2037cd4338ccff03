import type { FlawRule, Language, Purpose } from './facts.js';

type ContractRule = 'zero-assertion' | 'recomputed-expectation' | 'mock-only-oracle';
export type AuditRule = ContractRule | FlawRule;

export interface RuleText {
  /** What it sees. */
  summary: string;
  why: string;
  /** When a finding that would gate does so only with `--strict`. */
  sparedWhen?: string;
  /** When the code is fine although the rule fired. */
  wrongWhen: string;
  threshold: string;
  /** `always`, only with `--strict`, when the test has no live assertion left, or `never`. */
  gates: 'always' | 'strict' | 'without-live-assertion' | 'never';
  /** Null where the match is certain but its being a defect is not. */
  confidence: 'high' | null;
  repair: string;
  /** Where it can fire. A test holds this to the cases in `test/fixtures/rules`. */
  languages: Language[];
}

const ALL: Language[] = ['javascript', 'python', 'csharp', 'swift'];
/** Swift's assertions record a failure where others throw it, and its mocks are written by hand. */
const ALL_BUT_SWIFT = ALL.filter((language) => language !== 'swift');
const ONLY_MARKS_END = 'a constant only marks the end of a test that says that it compiles or does not throw';
const DEAD = { gates: 'without-live-assertion', confidence: 'high' } as const;

/** In the order of reports. `audit/findings.sql` has the conditions. */
export const AUDIT_RULES: Record<AuditRule, RuleText> = {
  'zero-assertion': {
    summary: 'A test that runs reaches no assertion.',
    why: 'No wrong result can fail it, and it still counts as coverage. QUnit and ava fail it whatever the code does.',
    sparedWhen: 'the test states a purpose that needs no assertion',
    wrongWhen:
      'All that the test means to show is that the code does not throw, and it does not say so; or it asserts through a package.',
    threshold: '0 assertion tokens',
    gates: 'always',
    confidence: 'high',
    repair: 'Assert on the result or the effect that the title promises.',
    languages: ALL,
  },
  'recomputed-expectation': {
    summary: 'An equality has the same expression on both sides.',
    why: 'The expected value is computed by the code under test, so a wrong result agrees with itself.',
    sparedWhen: ONLY_MARKS_END,
    wrongWhen: 'The test is about equality, hashing, identity, caching or determinism, and its name does not say so.',
    threshold: '>= 1 self-identical equality assertion',
    gates: 'always',
    confidence: 'high',
    repair: 'State the expected value. If the test is about equality, caching or determinism, say so in its name.',
    languages: ALL,
  },
  'mock-only-oracle': {
    summary: 'Every assertion of a test is about the calls that a mock recorded.',
    why: 'It pins how the code talks to its collaborators, and not what comes of that.',
    wrongWhen: 'The call is the contract, as with a callback or an event. That is common, so the rule only advises.',
    threshold: '100% of assertions are mock-interaction',
    gates: 'strict',
    confidence: null,
    repair: 'Also assert on a result or on real state. If the call is the contract, leave it.',
    languages: ALL,
  },
  'incomplete-assertion': {
    summary:
      'A check is written but never applied: no matcher, a matcher not called, a result dropped, or an expected value where the message goes.',
    why: 'It reads like an assertion, and does nothing.',
    wrongWhen: 'The expression is evaluated only to see that it does not throw.',
    threshold: '>= 1 check that is never applied',
    ...DEAD,
    repair: 'Finish the assertion: add the matcher and call it, or assert on the dropped result.',
    languages: ALL,
  },
  'unawaited-assertion': {
    summary:
      'An asynchronous assertion is neither awaited nor returned, or stands in a callback that nothing waits for.',
    why: 'The test can be over before it settles, so that its failure is lost, is blamed on another test, or crashes the run.',
    wrongWhen: 'The runner waits for it anyway. Where that is known, the rule only advises.',
    threshold: '>= 1 floating asynchronous assertion',
    ...DEAD,
    repair: 'Await the assertion, or return it.',
    languages: ALL,
  },
  'unreachable-assertion': {
    summary:
      'An assertion lies after a jump or the line that must throw, in a branch, loop or local function that never runs, or only in a catch.',
    why: 'The test passes without evaluating it.',
    wrongWhen: 'The test is switched off on purpose, which a skip would show in the report.',
    threshold: '>= 1 assertion that a passing run can miss',
    ...DEAD,
    repair: 'Move the assertion to where every run gets. For an expected error, use the matcher for errors.',
    languages: ALL,
  },
  'swallowed-failure': {
    summary: 'A handler catches the failure of an assertion, and drops it or takes it for the expected error.',
    why: 'The assertion can fail, and the test still passes.',
    wrongWhen: 'The assertion is one try of several, and a later check decides.',
    threshold: '>= 1 assertion under a handler that drops its failure',
    ...DEAD,
    repair: 'Remove the handler, narrow it to the error that you expect, or move the assertion out of it.',
    languages: ALL_BUT_SWIFT,
  },
  'always-true': {
    summary: 'An assertion holds by construction, whatever the code under test does.',
    why: 'It checks the language or the test library, and not the code.',
    sparedWhen: ONLY_MARKS_END,
    wrongWhen: 'It only marks the end of a test that shows that nothing throws, and the test does not say so.',
    threshold: '>= 1 assertion that cannot be false',
    ...DEAD,
    repair: 'Assert on a value that the code decides. If only "does not throw" is meant, use the matcher for that.',
    languages: ALL,
  },
  'no-production-code': {
    summary:
      'Nothing of the repository can decide the outcome: the test checks a copy of the logic, its own values or a library.',
    why: 'It would pass with the production code deleted, and it still counts as a test of that code.',
    wrongWhen:
      'The test is there to pin how a library or the runtime behaves. Where a type check could fail it, or it checks a helper that other tests use, the rule only advises.',
    threshold: '0 uses of the repository',
    ...DEAD,
    repair: 'Import the production code and call it. If the logic is private, test it through its caller or export it.',
    languages: ALL,
  },
  'only-setup-runs': {
    summary: 'Production code runs only in the set-up of a test, and no asserted value comes from there.',
    why: 'It fails only if the set-up throws, which every other test of its suite shows too.',
    wrongWhen: 'The set-up changes global state that the assertions depend on. So the rule only advises.',
    threshold: '0 asserted values from the repository',
    gates: 'never',
    confidence: null,
    repair: 'Call the code that the title is about, and assert on its result.',
    languages: ['javascript', 'python'],
  },
  'mock-tests-itself': {
    summary: 'A test calls a mock or a stubbed member itself, and its assertions only get back what it put in.',
    why: 'It would pass with the code under test deleted.',
    wrongWhen: 'The mocking library is what is being tested.',
    threshold: '0 asserted values that production code decides',
    ...DEAD,
    repair: 'Stub a collaborator and not the subject, and call the real code that uses it.',
    languages: ALL_BUT_SWIFT,
  },
  'conditional-assertion': {
    summary:
      'Every assertion is under a condition, after an early return or in a loop that the code under test decides.',
    why: 'When the code gives nothing, or the wrong kind of result, no assertion runs and the test passes.',
    wrongWhen: 'Either outcome is right, or another test pins the condition. So the rule only advises.',
    threshold: '0 assertions that every run reaches',
    gates: 'never',
    confidence: null,
    repair: 'Assert the condition, or the number of items, first.',
    languages: ALL,
  },
  'never-runs': {
    summary: 'A test has an empty table or is overwritten by a later one of its name, or a suite is empty.',
    why: 'It is read as coverage, and the runner never gets to it.',
    wrongWhen: 'It is a placeholder, which a skip or a todo would show in the report.',
    threshold: '0 runs',
    ...DEAD,
    repair: 'Give it a case, a name of its own or a test, or mark it as skipped.',
    languages: ALL,
  },
};

const SAY_SO = 'say so with the assertion for that, or with a `cant-fail-ok: <reason>` comment.';

/** Repairs for an empty test and for each stated purpose, which the rule's own would not fit. */
export const SITUATION_REPAIRS: Record<'empty' | Purpose['kind'], string> = {
  empty: 'Write the test, or mark it as skipped or todo until then.',
  'does-not-throw': `If not throwing is the point, ${SAY_SO} A check of the result would catch more.`,
  accepted: `If being accepted is the point, ${SAY_SO} A check of the result would catch more.`,
  compiles:
    'Make sure that a type checker runs on this file. An assertion on the type would also catch one that is too wide.',
  benchmark: 'Check the result once, so that a wrong answer cannot pass for a fast one.',
  regression: 'Unless the issue was a crash, assert on the result that was wrong.',
};

export function isContractRule(rule: AuditRule): rule is ContractRule {
  return /^(?:always|strict)$/.test(AUDIT_RULES[rule].gates);
}
