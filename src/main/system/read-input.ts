import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { gunzipSync } from 'node:zlib';
import type { ZodType } from 'zod';
import { InputError } from '../../shared/errors.js';

/** Just under the longest string that Node can hold. */
const MAX_INPUT_MB = 500;
const MAX_INPUT_BYTES = MAX_INPUT_MB * 2 ** 20;

/** The system's description of a failed file operation, such as "permission denied". */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** Why bytes cannot be read as text, or null. Windows PowerShell's `>` writes UTF-16, so that case is named. */
export function whyNotText(bytes: Buffer): string | null {
  const firstNul = bytes.indexOf(0);
  // Source may hold a NUL in a string. UTF-16 without a BOM has one in its first character.
  if (firstNul < 0 || (firstNul > 1 && isUtf8(bytes))) return null;
  return utf16Of(bytes) ? 'it is UTF-16; save it as UTF-8' : 'it holds NUL bytes, so it is not UTF-8 text';
}

/** The encoding that a UTF-16 BOM declares. UTF-32's starts with the same two bytes. */
export function utf16Of(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const start = bytes.toString('hex', 0, 4);
  if (start.startsWith('feff')) return 'utf-16be';
  return start.startsWith('fffe') && start !== 'fffe0000' ? 'utf-16le' : undefined;
}

/** The text of a file that the user named. `what` is its role in messages, such as "timing report". */
export function readInput(path: string, what: string): string {
  const bytes = readInputBytes(path, what);
  const cause = whyNotText(bytes);
  if (cause) throw refusal(path, what, cause);
  return new TextDecoder().decode(bytes);
}

/** Decompresses the file if its name ends in `.gz`. */
export function readInputBytes(path: string, what: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('it is a folder, not a file');
    if (stats.size > MAX_INPUT_BYTES) throw new Error(`it is larger than ${MAX_INPUT_MB} MB`);
    const bytes = readFileSync(path);
    return /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength: MAX_INPUT_BYTES }) : bytes;
  } catch (error) {
    throw refusal(path, what, whyUnread(error as NodeJS.ErrnoException));
  }
}

function refusal(path: string, what: string, cause: string): InputError {
  return new InputError(`cannot read the ${what} ${path}: ${cause}.`);
}

function whyUnread(error: NodeJS.ErrnoException): string {
  if (error.code === 'ERR_BUFFER_TOO_LARGE') return `unpacked, it is larger than ${MAX_INPUT_MB} MB`;
  return error.code?.startsWith('Z_') ? `it is not a whole gzip file (${error.message})` : causeOf(error);
}

export function readJsonInput<T>(path: string, what: string, schema: ZodType<T>): T {
  return checkInput(parseJsonInput(readInput(path, what), path, what), path, what, schema);
}

export function parseJsonInput(text: string, path: string, what: string): unknown {
  if (text.trim() === '') throw new InputError(`the ${what} ${path} is empty.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`the ${what} ${path} is not valid JSON: ${oneLine((error as Error).message)}.`);
  }
}

/** Undefined for text that is not JSON. */
export function parseIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Validates `value`. The error names the first field that does not match the schema. */
export function checkInput<T>(value: unknown, path: string, what: string, schema: ZodType<T>): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  const place = issue?.path.length ? ` at ${issue.path.map(String).join('.')}` : '';
  throw new InputError(`the ${what} ${path} is malformed${oneLine(`${place}: ${issue?.message}`)}.`);
}

/** Flattens a message to one line. Parser errors quote their input, including line breaks and escape codes. */
export function oneLine(message: string): string {
  return message.replace(/[\s\p{Cc}]+/gu, ' ').replace(/[. ]+$/, '');
}
