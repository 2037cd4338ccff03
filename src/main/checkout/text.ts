/** Reads a checkout's files as text, and finds the folders above them. */
import { hash } from 'node:crypto';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathBelow } from '../system/paths.js';
import { causeOf, utf16Of, whyNotText } from '../system/read-input.js';
import type { Checkout } from './checkout.js';
import { noteLookup } from './lookups.js';

/** A 30,000-line test file is about 1 MB. */
const MAX_FILE_MB = 10;
const TOO_LARGE = { cause: `it is larger than ${MAX_FILE_MB} MB` };

/** The text has LF line ends and no BOM, and the hash is of that text. */
export type FileText = { text: string; hash: string } | { cause: string };

/** Visual Studio writes some files as UTF-16, and .NET's tools read them. Node and Python refuse such a file too. */
const DOTNET_FILE = /\.(?:cs|vb|fsx?|razor|ps1|csproj|projitems|props|targets)$/i;

export function readText({ top, overlay }: Pick<Checkout, 'top' | 'overlay'>, path: string): FileText {
  try {
    const given = overlay?.get(path);
    if (given) return textOf(path, given);
    const real = realpathSync.native(join(top, path));
    if (pathBelow(top, real) === null) return { cause: 'it links to a file outside the repository' };
    const stats = statSync(real);
    // Opening a named pipe would wait for ever.
    if (!stats.isFile()) return { cause: 'it is not a regular file' };
    return stats.size > MAX_FILE_MB * 2 ** 20 ? TOO_LARGE : textOf(path, readFileSync(real));
  } catch (error) {
    return { cause: causeOf(error) };
  }
}

function textOf(path: string, bytes: Buffer): FileText {
  if (bytes.length > MAX_FILE_MB * 2 ** 20) return TOO_LARGE;
  const utf16 = DOTNET_FILE.test(path) ? utf16Of(bytes) : undefined;
  const cause = utf16 ? null : whyNotText(bytes);
  if (cause) return { cause };
  const text = new TextDecoder(utf16).decode(bytes).replace(/\r\n?/g, '\n');
  return { text, hash: hash('sha256', text) };
}

/** From the file's own folder up to the top, which is `.`. */
export function foldersAbove(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

/** The nearest folder above `file` that passes `test`, or else the top. */
export function nearestFolder(file: string, test: (folder: string) => boolean): string {
  return foldersAbove(file).find(test) ?? '.';
}

/** For a manifest or settings file: one that cannot be read declares nothing. */
export function textOrEmpty(checkout: Checkout, path: string): string {
  const file = readText(checkout, path);
  if (!checkout.files.has(path)) noteLookup(checkout, { kind: 'text', file: path, specifier: '' }, summaryOf(file));
  return 'text' in file ? file.text : '';
}

/** The file's hash, or the reason why it could not be read. */
export function summaryOf(file: FileText): string {
  return 'hash' in file ? file.hash : file.cause;
}
