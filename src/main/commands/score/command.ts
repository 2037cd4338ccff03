import { defineCommand } from '../command.js';
import { REPORT_FLAGS, requiredDb } from '../corpus/command.js';
import { type Values, wholeNumber, withDefault } from '../flags.js';

const flags = {
  db: requiredDb('The database, which keeps the new scores'),
  ...REPORT_FLAGS,
  top: withDefault(wholeNumber('Moved findings to show; 0 shows all'), 40),
};

export type ScoreFlags = Values<typeof flags>;

export const score = defineCommand({
  name: 'score',
  summary: 'Score a database again from its stored signals, and show which findings moved',
  flags,
  examples: ['useless score --db corpus.duckdb --weights weights.json'],
});
