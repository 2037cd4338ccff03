import { hash } from 'node:crypto';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, whyNotText } from '../read-input.js';
import { type Checkout, pathBelow } from './checkout.js';

/** A 30,000-line test file is about 1 MB. */
const MAX_FILE_MB = 10;

/** The text has LF line ends and no BOM, and the hash is of that text. */
export type FileText = { text: string; hash: string } | { cause: string };

export function readText({ top }: Checkout, path: string): FileText {
  try {
    const real = realpathSync.native(join(top, path));
    if (pathBelow(top, real) === null) return { cause: 'it links to a file outside the repository' };
    const stats = statSync(real);
    // Opening a named pipe would wait for ever.
    if (!stats.isFile()) return { cause: 'it is not a regular file' };
    if (stats.size > MAX_FILE_MB * 2 ** 20) return { cause: `it is larger than ${MAX_FILE_MB} MB` };
    const bytes = readFileSync(real);
    const cause = whyNotText(bytes);
    if (cause) return { cause };
    const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
    return { text, hash: hash('sha256', text) };
  } catch (error) {
    return { cause: causeOf(error) };
  }
}
