/** What a command writes to stdout and stderr. */
import { pipeline } from 'node:stream/promises';
import { type Pieces, written } from '../system/write-output.js';
import { inertLine } from './inert.js';

/** One line on stderr. */
export function warn(message: string): void {
  console.error(inertLine(`useless: ${message}`));
}

export function print(pieces: Pieces): Promise<void> {
  return written('the report', pipeline(pieces, process.stdout, { end: false }));
}
