import { InputError } from '../../../shared/errors.js';
import { defineCommand } from '../command.js';
import { choice, list, SHARED, scoreLimit, text, toggle, type Values, wholeNumber, withDefault } from '../flags.js';

const flags = {
  root: withDefault(text('folder', 'The repository, or a folder in it'), '.'),
  top: withDefault(wholeNumber('Rows to show; 0 shows all', { hint: 'Use --top 0 for every row.' }), 40),
  'min-score': withDefault(scoreLimit('Leave out rows that score less'), 0),
  'per-test': toggle('Rank single tests, not files'),
  'rank-by': withDefault(choice(['score', 'strength'], 'Put the highest score first, or the least strength'), 'score'),
  since: SHARED.since,
  pattern: SHARED.pattern,
  standalone: toggle('Also list the scripts that --pattern selects'),
  timings: list('file', "A test runner's JSON or JUnit XML report, to add runtime to the cost"),
  mutation: list('file', "A mutation report in Stryker's JSON format, to show what each test kills"),
  proof: text('file', 'A saved result of prove: its convicted tests cannot fail, and its figures replace strength'),
  weights: SHARED.weights,
  config: SHARED.config,
  format: choice(['md', 'json'], 'Print Markdown or JSON (default: a table on a terminal, md elsewhere)'),
  json: text('file', 'Also write every row, with all its signals, to this file'),
  html: text('file', 'Also write the report as one HTML page that works offline'),
  db: SHARED.db,
  'no-ast': SHARED['no-ast'],
  jobs: SHARED.jobs,
};

export type ScanFlags = Values<typeof flags>;

export const scan = defineCommand({
  name: 'scan',
  summary: "Rank a repository's tests, most useless first (the default command)",
  flags,
  examples: ['useless --root ../app --min-score 25', 'useless --per-test --since main', 'useless --json all.json'],
  check(given) {
    if (given.standalone && given.pattern.length === 0) {
      throw new InputError(
        "--standalone needs a --pattern that selects the scripts, such as --pattern '*verify-*.ts'.",
      );
    }
  },
});
