import type { Range } from '../../shared/ranges.js';

const SAYS_SOMETHING = /[\p{L}\p{N}]/u;

/** Hashes each line that has a letter or digit outside the `ignored` ranges. Spacing and the kind of quote do not count. */
export function hashLines(text: string, ignored: Range[]): number[] {
  let kept = '';
  let at = 0;
  for (const range of ignored.toSorted((a, b) => a.start - b.start)) {
    if (range.start >= at) kept += text.slice(at, range.start);
    at = Math.max(at, range.end);
  }
  return (kept + text.slice(at))
    .split('\n')
    .filter((line) => SAYS_SOMETHING.test(line))
    .map(hashText);
}

const [SPACE, DOUBLE_QUOTE, QUOTE, SEMICOLON] = [32, 34, 39, 59];

/** FNV-1a. A cryptographic hash for each line would cost more than the parse. */
export function hashText(line: string): number {
  let value = 0x811c9dc5 | 0;
  for (let index = 0; index < line.length; index++) {
    const code = line.charCodeAt(index);
    if (code <= SPACE || code === SEMICOLON) continue;
    value = Math.imul(value ^ (code === DOUBLE_QUOTE ? QUOTE : code), 0x01000193);
  }
  return value;
}
