import { defineCommand } from '../command.js';
import { choice, list, text, toggle, type Values, wholeNumber, withDefault } from '../flags.js';

const flags = {
  root: withDefault(text('folder', 'The package: a folder with a package.json or a Package.swift'), '.'),
  mutate: list('pathspec', 'Mutate these sources (default: all production code; Sources/* in Swift)'),
  flagged: toggle('Mutate only the sources of the test files that the scan flags'),
  max: withDefault(wholeNumber('The most mutants to run, as a uniform sample; 0 runs all'), 300),
  seed: withDefault(wholeNumber('Another number draws another sample'), 1),
  filter: text('regex', 'Run only these tests: by file in JavaScript, by id in Swift'),
  coverage: withDefault(choice(['suite', 'none'], 'Swift: run the covering suites for a mutant, or all'), 'suite'),
  timeout: withDefault(wholeNumber('Seconds that one run of the tests may take', { min: 1 }), 300),
  out: withDefault(text('file', 'The report, under the root; a .gz is compressed'), 'reports/mutation/mutation.json'),
  resume: toggle('Go on with an interrupted run'),
};

export type MutateFlags = Values<typeof flags>;

export const mutate = defineCommand({
  name: 'mutate',
  summary: 'Record which test kills which mutant, for scan --mutation (runs the tests, in a copy)',
  flags,
  examples: [
    'useless mutate --flagged',
    "useless mutate --root packages/core --mutate 'src/parser/*' --max 500",
    'useless mutate --resume',
  ],
});
