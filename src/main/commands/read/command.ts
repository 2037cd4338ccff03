import { InputError } from '../../../shared/errors.js';
import { defineCommand } from '../command.js';
import { choice, list, scoreLimit, text, toggle, type Values, wholeNumber, withDefault } from '../flags.js';

const flags = {
  root: withDefault(text('folder', 'The repository, or a folder in it. Nothing outside it is sent'), '.'),
  scan: text('file', 'Take the rows from this output of useless --json, and do not scan again'),
  top: withDefault(wholeNumber('Files to read, from the highest score down; 0 reads all'), 20),
  'min-score': withDefault(scoreLimit('Leave out files that score less'), 0),
  file: list('path', 'Read this test file, whatever --top and --min-score say'),
  mutation: list('file', "A mutation report in Stryker's JSON format, to show the model what each test kills"),
  runner: choice(['claude', 'codex'], 'The program that reaches the model (default: claude)'),
  model: text('name', "The model (default: the runner's own)"),
  command: text('line', 'Another runner: a shell command that takes the prompt on stdin and prints the reply'),
  reads: withDefault(wholeNumber('Independent reads of each file', { min: 1 }), 1),
  concurrency: withDefault(wholeNumber('Reads under way at once', { min: 1 }), 4),
  timeout: withDefault(wholeNumber('Seconds that one read may take', { min: 1 }), 300),
  out: withDefault(text('file', 'Where reads are saved, and found again by the next run'), 'useless-read.json'),
  md: text('file', 'Also write a Markdown report with every answer'),
  'dry-run': toggle('Print the prompts and their size; start no runner and write nothing'),
};

export type ReadFlags = Values<typeof flags>;

export const read = defineCommand({
  name: 'read',
  summary: 'Have a model read the highest-scoring test files (sends code to it, and costs money)',
  flags,
  examples: [
    'useless read --top 5 --dry-run',
    'useless read --top 20 --reads 3 --md useless-read.md',
    "useless read --file src/cart.test.ts --command 'my-model --stdin'",
  ],
  check(given) {
    if (given.runner && given.command) throw new InputError('--runner and --command both choose the runner. Give one.');
  },
});
