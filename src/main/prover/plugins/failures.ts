/** Tells a failed assertion from a crash. Errors come from other realms, or serialised, so `instanceof` is of no use. */
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { Outcome } from '../../../shared/proof.js';

export const HANG = 'useless: the test does not end under this fault';
export const FORCED_THROW = 'useless: this function was made to throw';

const ASSERTION_NAME = /Assert|Expectation|^TestingLibraryElementError$/;
const ENGINE_ERROR = /^(?:Type|Reference|Range|Syntax|URI)Error$/;
const ASSERTION_LIBRARY = /node_modules\/(?:@vitest\/(?:expect|utils)|vitest|chai|expect|should|jest-matcher-utils)\//;
const TIMEOUT = /^(?:Test|Hook) timed out in \d|^Exceeded timeout of \d|^Timeout of \d+ms exceeded/;
const MESSAGE_LENGTH = 200;

interface ErrorLike {
  name?: unknown;
  message?: unknown;
  stack?: unknown;
  code?: unknown;
  matcherResult?: unknown;
}

export interface Project {
  top: string;
  sources: ReadonlySet<string>;
}

export function describeFailure(thrown: unknown, project: Project): { outcome: Outcome; message: string } {
  const error: ErrorLike = typeof thrown === 'object' && thrown !== null ? thrown : { message: String(thrown) };
  const text = typeof error.message === 'string' ? stripVTControlCharacters(error.message.slice(0, 2000)) : '';
  return { outcome: kindOf(error, text, project), message: text.replace(/\s+/g, ' ').trim().slice(0, MESSAGE_LENGTH) };
}

function kindOf(error: ErrorLike, message: string, { top, sources }: Project): Outcome {
  if (message === HANG || TIMEOUT.test(message)) return 'hang';
  if (message === FORCED_THROW) return 'crash';
  const isAssertion = error.matcherResult !== undefined || ASSERTION_NAME.test(String(error.name));
  // Production code uses node:assert too. Other assertions are spared the stack, which is slow to map to its source.
  if (isAssertion && error.code !== 'ERR_ASSERTION') return 'assertion';
  const files = framesOf(error.stack).map(({ file }) => file);
  const thrower = files.find((file) => file.startsWith(slashed(top)) && !file.includes('/node_modules/'));
  if (thrower !== undefined && sources.has(thrower)) return 'crash';
  if (isAssertion || ASSERTION_LIBRARY.test(files[0] ?? '') || /^expected /i.test(message)) return 'assertion';
  // What is left is a check if the test threw it on purpose. Errors of the system have a code.
  return thrower === undefined || error.code !== undefined || ENGINE_ERROR.test(String(error.name))
    ? 'crash'
    : 'assertion';
}

/** The line of `file` that is nearest to the top of the stack. */
export function lineIn(file: string, stack: unknown): number | null {
  return framesOf(stack).find((frame) => frame.file === slashed(file))?.line ?? null;
}

function framesOf(stack: unknown): { file: string; line: number }[] {
  const frames = String(stack).matchAll(/^\s+at (?:.*? \()?(?:async )?((?:file:|\/|\w:\\).*?):(\d+):\d+\)?$/gm);
  return Array.from(frames, ([, place = '', line]) => ({
    file: slashed(place.startsWith('file:') ? fileURLToPath(place) : place),
    line: Number(line),
  }));
}

export function slashed(path: string): string {
  return path.replaceAll('\\', '/');
}
