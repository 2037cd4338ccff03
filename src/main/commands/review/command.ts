import { InputError } from '../../../shared/errors.js';
import { defineCommand } from '../command.js';
import { choice, SHARED, text, toggle, type Values } from '../flags.js';

const flags = {
  base: text('ref', "Compare with this branch or commit (default: the pull request's base, or the default branch)"),
  staged: toggle('Review what is staged, not the working tree. The default base is then HEAD'),
  root: text('folder', "The folder to review (default: git's top level)"),
  check: toggle('Exit with 1 on a gating change, and with 2 on a changed file that is unread or no test files'),
  strict: toggle('Let every change gate, except a repair'),
  totals: toggle('Read every test file, so that the summary counts the whole suite'),
  prove: toggle('Also run the new and edited tests under faults, as prove does, in a copy'),
  format: choice(['text', 'markdown', 'json', 'sarif', 'github'], 'How to print the report (default: text)'),
  'stop-hook': toggle("Answer a coding agent's stop hook, with what it has to repair"),
  pattern: SHARED.pattern,
  config: SHARED.config,
  'no-ast': SHARED['no-ast'],
  jobs: SHARED.jobs,
};

export type ReviewFlags = Values<typeof flags>;

export const review = defineCommand({
  name: 'review',
  summary: 'Tell what a change did to the tests',
  flags,
  examples: [
    'useless review',
    'useless review --check --base origin/main --format github',
    'useless review --check --staged',
    'useless review --base v1.0.0 --totals',
  ],
  check(given) {
    if (given.prove && given.staged)
      throw new InputError('--prove runs the working tree, so it cannot go with --staged.');
    if (given['stop-hook'] && (given.format || given.check)) {
      throw new InputError('--stop-hook has its own output and exit codes. Leave out --format and --check.');
    }
  },
});
