import { InputError } from '../../../shared/errors.js';
import { defineCommand } from '../command.js';
import { list, SHARED, text, toggle, type Values } from '../flags.js';

const measuring = {
  only: list('name', 'Take only this case'),
  'no-ast': SHARED['no-ast'],
  weights: SHARED.weights,
  db: text('file', 'Keep the cases in this database, so that later runs need no scan and no checkout'),
  json: text('file', "Also write each case's figures to this file"),
  check: toggle('Exit 1 if a figure fell below the stored results by more than their margin'),
  update: toggle('Rewrite the stored results'),
  results: text('file', 'The stored results (default: results.json, beside the manifest)'),
  jobs: SHARED.jobs,
};

const adding = {
  root: text('folder', 'With --add: the checkout that the report was made from (default: .)'),
  name: text('name', "With --add: the case's name (default: the checkout's folder)"),
  url: text('url', "With --add: where to clone it from (default: the checkout's origin)"),
  note: text('text', 'With --add: what was mutated, and how'),
};

const flags = {
  manifest: text('file', 'The list of cases (default: bench/bench.json)'),
  ...measuring,
  add: text('report', "Add a case from this report in Stryker's JSON format, and measure nothing"),
  ...adding,
};

export type BenchFlags = Values<typeof flags>;

export const bench = defineCommand({
  name: 'bench',
  summary: 'Measure how well score and strength predict which tests kill mutants',
  flags,
  examples: [
    'useless bench --check',
    'useless bench --db bench.duckdb --weights weights.json',
    'useless bench --add ../app/reports/mutation/mutation.json --root ../app',
  ],
  check: refuseClashes,
});

function refuseClashes(given: BenchFlags): void {
  const isUsed = (name: string) => [given[name as keyof BenchFlags]].flat().some(Boolean);
  const stray = Object.keys(given.add ? measuring : adding).find(isUsed);
  if (stray) throw new InputError(`--${stray} ${given.add ? 'does not go' : 'goes only'} with --add.`);
  if (given.check && given.update) throw new InputError('--check and --update do not go together. Check first.');
  if (given.results && !given.check && !given.update) throw new InputError('--results needs --check or --update.');
}
