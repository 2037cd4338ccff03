/** The questions for the model, and its allowed answers. Changing this text invalidates every stored read. */

export const VERDICTS = {
  keep: 'It earns its upkeep as it is, or with small additions.',
  investigate: 'What you were shown is not enough to recommend a change. Say in the notes what is missing.',
  fold: 'Its few useful cases belong in another test or in one table; the rest repeats.',
  'move-out': 'It checks something real, but belongs with a linter, a build step or a slower suite.',
  'rewrite-as-contract':
    'The behaviour deserves a test, but this one pins how the code is written, or checks too little.',
  'refactor-source': 'The test is awkward because the source is. The source needs a seam first.',
  delete: 'No plausible bug would fail it, and nothing in it is worth repairing.',
} as const;

export type ReadVerdict = keyof typeof VERDICTS;

export const CONFIDENCES = ['low', 'medium', 'high'] as const;

export const RUBRIC = `You are reviewing one test file. Decide what it is worth to the people who maintain it: what it catches,
set against what it costs them when the code changes for good reasons. Use only what is in this message, and no tools.

Answer three questions, each in one or two sentences that name lines, functions or values.

1. bug: Which realistic mistake in the source would make this file fail? Follow it from the changed line to the
   assertion that notices. If you cannot find one, say so.
2. refactor: Which change that keeps the behaviour would make this file fail? If there is none, say so.
3. symptom: What does the shape of this file say about the source or the way it is tested? "Nothing" is a fair answer.

Look for what a static scan misses:
- a helper, handler or early return that keeps a failure from reaching the runner;
- an expected value that is copied from the source, computed by it, or handed back by a mock;
- much code run and little of its result checked;
- a title that promises more than the assertions check;
- cases that differ in their data and take the same path.

Do not hold these against a file: length alone, many exact assertions on real results, a mock at a real boundary such as
the network or the clock, or a call assertion where the call is the promise. The scan's figures are hints, and can be
wrong either way. Mutation figures are measured, but only on the code that was mutated.

Rate the file from 0 to 100. Higher is more useless.
  0-19   Most realistic bugs in its subject fail it, and harmless changes do not.
  20-39  It catches real bugs, with gaps or some needless coupling.
  40-59  It fails for harmless changes about as readily as for bugs, or misses most bugs.
  60-79  It catches little beyond a crash, or mostly restates the source.
  80-100 It cannot fail, or fails only when someone edits what it copies.

Give one verdict.
${Object.entries(VERDICTS)
  .map(([verdict, meaning]) => `  ${verdict}: ${meaning}`)
  .join('\n')}

You see an excerpt of the source and no other test file. If your case rests on what you cannot see, the verdict is
investigate. Confidence is high only if you saw the code that decides the matter.`;

export const REPLY_FORMAT = `Reply with one JSON object and nothing else:
{"rating": <number from 0 to 100>, "verdict": <${Object.keys(VERDICTS).join(' | ')}>, "bug": <string>, "refactor": <string>, "symptom": <string>, "confidence": <${CONFIDENCES.join(' | ')}>, "notes": <string, may be empty>}`;
