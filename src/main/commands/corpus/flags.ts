/** Flags that the commands over a corpus share. */

import { InputError } from '../../../shared/errors.js';
import { choice, type Flag, SHARED, text } from '../flags.js';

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
