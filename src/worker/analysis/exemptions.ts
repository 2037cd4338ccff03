import type { Exemption } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import type { Source } from '../parse/tree.js';

/** The comments that record a deliberate case. One without a reason records nothing. */
export function findExemptions(comments: Range[], source: Source): Exemption[] {
  const { text } = source;
  return comments.flatMap((comment) => {
    const reason = /cant-fail-ok:[ \t]*(.*?)\s*(?:\*\/)?$/m.exec(source.of(comment))?.[1];
    if (!reason) return [];
    const before = text.slice(text.lastIndexOf('\n', comment.start) + 1, comment.start);
    const gap = /^[ \t]*\n[ \t]*/.exec(text.slice(comment.end))?.[0];
    const above = before.trim() === '' && gap !== undefined ? comment.end + gap.length : undefined;
    // A block comment exempts what follows its last line.
    return [{ start: comment.start, line: source.span(comment).endLine, reason, above }];
  });
}
