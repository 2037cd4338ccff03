import type { Tree } from '../../tree.js';

/** Reports the whole file as unread: the text parser has no rules yet. */
export function parseText(_file: string, text: string): Tree {
  const whole = { start: 0, end: text.length };
  return { root: { type: 'program', ...whole, parent: undefined, children: [] }, comments: [], errors: [whole] };
}
