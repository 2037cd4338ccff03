import { defineCommand } from '../command.js';
import { choice, list, SHARED, text, type Values } from '../flags.js';

const flags = {
  manifest: text('file', 'The list of cases (default: bench/bench.json)'),
  only: list('name', 'Take only this case'),
  language: choice(
    ['javascript', 'python', 'csharp', 'swift'],
    'Fit to the cases of this language, and only measure the others (default: the one with the most cases)',
  ),
  db: text('file', 'Keep the cases in this database, so that later runs need no scan and no checkout'),
  out: text('file', 'Write the coefficients to this file, for --weights'),
  json: text('file', "Also write each case's figures to this file"),
  jobs: SHARED.jobs,
};

export type CalibrateFlags = Values<typeof flags>;

export const calibrate = defineCommand({
  name: 'calibrate',
  summary: "Fit strength to a benchmark's mutation reports, and test it on each case left out",
  flags,
  examples: ['useless calibrate --out weights.json', 'useless calibrate --manifest ours/bench.json --db ours.duckdb'],
});
