import { defineCommand } from '../command.js';
import { choice, text, type Values } from '../flags.js';
import { scan } from '../scan/command.js';

const { pattern, standalone, timings, mutation, proof, weights, config, jobs } = scan.flags;

const flags = {
  root: text('folder', 'The repository, or a folder in it (default: the repository that holds the file)'),
  pattern,
  standalone,
  timings,
  mutation,
  proof,
  weights,
  config,
  format: choice(['text', 'json'], 'How to print it (default: text)'),
  'no-ast': scan.flags['no-ast'],
  jobs,
};

export type ExplainFlags = Values<typeof flags>;

export const explain = defineCommand({
  name: 'explain',
  summary: 'Show every point of a score, with the lines behind it. FILE:LINE picks one test',
  operands: '<file>',
  flags,
  examples: ['useless explain test/cart.test.ts', 'useless explain test/cart.test.ts:42 --mutation mutation.json'],
});
