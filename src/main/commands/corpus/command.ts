/** The flags of `useless corpus`. `merge`, `score` and `sql` reuse some of them. */

import { InputError } from '../../../shared/errors.js';
import { defineCommand } from '../command.js';
import { choice, type Flag, list, SHARED, text, toggle, type Values, withDefault } from '../flags.js';
import { scan } from '../scan/command.js';

export const REPORT_FLAGS = {
  weights: SHARED.weights,
  format: choice(['md', 'json'], 'Print Markdown or JSON (default: tables on a terminal, md elsewhere)'),
  json: text('file', 'Also write every row, with its repository and all its signals, to this file'),
};

export function requiredDb(help: string): Flag<string> {
  const flag = text('file', help);
  const read = (given: string[], name: string) => {
    const path = flag.read(given, name);
    if (path === undefined) throw new InputError(`this command needs a database: ${name} <file>.`);
    return path;
  };
  return { ...flag, read };
}

const flags = {
  manifest: withDefault(text('file', 'The list of repositories'), 'corpus.json'),
  dir: text('folder', 'Where clones are kept (default: $USELESS_CORPUS, or .useless-corpus)'),
  db: text('file', 'The database to keep, so that the next run reads only what changed (default: none)'),
  only: list('name', 'Take only this repository'),
  shard: text('i/n', 'Take only the i-th of n parts of the manifest, counting from 1'),
  export: text('folder', 'Also write the repositories of this run as Parquet, for useless merge'),
  prune: toggle('Drop from the database the repositories that the manifest does not name'),
  churn: toggle('Count commits too, and clone with the history for that'),
  ...REPORT_FLAGS,
  html: scan.flags.html,
  jobs: SHARED.jobs,
};

export type CorpusFlags = Values<typeof flags>;

export const corpus = defineCommand({
  name: 'corpus',
  summary: 'Clone or read many repositories into one database',
  flags,
  examples: ['useless corpus --db corpus.duckdb', 'useless corpus --shard 1/4 --export shards/1'],
});
