import { defineCommand } from '../command.js';
import { requiredDb } from '../corpus/command.js';
import { choice } from '../flags.js';

export const sql = defineCommand({
  name: 'sql',
  summary: 'Run a read-only query on a database',
  operands: '<query>',
  flags: {
    db: requiredDb('The database'),
    format: choice(['md', 'json', 'csv'], 'Print Markdown, JSON or CSV (default: a table on a terminal, md elsewhere)'),
  },
  examples: ['useless sql --db corpus.duckdb "select repo, file, score from files order by score desc limit 10"'],
});
