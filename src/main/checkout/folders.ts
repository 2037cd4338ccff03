/** What the link rules of several languages ask of a checkout's files. */
import { posix } from 'node:path';
import type { Checkout } from './checkout.js';
import { noteLookup } from './lookups.js';
import { type FileText, readText } from './text.js';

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

/** Differs whenever what could be read of a file does. */
export function summaryOf(file: FileText): string {
  return 'hash' in file ? file.hash : file.cause;
}
