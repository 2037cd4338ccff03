/** The flags that mean the same in each command that has them. */
import { list, text, toggle, wholeNumber } from './flags.js';

export const SHARED = {
  since: text('ref', 'Report only tests whose file or helpers changed since this branch or commit'),
  pattern: list('pathspec', 'Look for tests here, not in the usual places'),
  weights: text('file', 'A JSON object from component to weight, or the file that calibrate writes'),
  config: text('file', 'Read the settings from this file, not from useless.config.json'),
  db: text('file', 'Keep the analysis in this database, so that the next run parses only what changed'),
  'no-ast': toggle('Read JavaScript and TypeScript as text, without the parser'),
  jobs: wholeNumber('The most threads to parse on (default: one for each core)', { min: 1 }),
};
