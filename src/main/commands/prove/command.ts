import { DEFAULT_SAMPLE } from '../../../shared/proof.js';
import { defineCommand } from '../command.js';
import { choice, SHARED, text, toggle, type Values, wholeNumber, withDefault } from '../flags.js';

const flags = {
  root: withDefault(text('folder', 'The package or project whose tests to run'), '.'),
  since: text('ref', 'Prove only the tests that are new or changed since this branch or commit'),
  faults: withDefault(wholeNumber('The faults that each test draws', { min: 1 }), DEFAULT_SAMPLE.faults),
  seed: withDefault(wholeNumber('Another number draws other faults'), DEFAULT_SAMPLE.seed),
  budget: wholeNumber('Stop after this many seconds, and leave the rest unknown', { min: 1 }),
  jobs: wholeNumber('The most test processes at once (default: half of the cores)', { min: 1 }),
  resume: toggle('Go on with a run that was interrupted, or spent its budget'),
  check: toggle('Exit 1 if a test is blind or runs nothing'),
  format: withDefault(choice(['text', 'json'], 'How to print the result'), 'text'),
  out: text('file', 'Also save the result, for scan --proof and explain --proof'),
  config: SHARED.config,
};

export type ProveFlags = Values<typeof flags>;

export const prove = defineCommand({
  name: 'prove',
  summary: 'See each test fail: run it with one fault switched on at a time (runs the tests, in a copy)',
  operands: '[...tests]',
  flags,
  examples: [
    'useless prove test/cart.test.js:12',
    'useless prove --since main --check',
    'useless prove --out proof.json',
  ],
});
