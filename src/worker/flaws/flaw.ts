/** How any front end words and places a flaw. */
import type { Flaw, FlawRule } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import type { Source } from '../parse/tree.js';

/** Each front end has its own type for a parsed file. */
interface Parsed {
  source: Source;
}

export function flawAt(
  range: Range,
  rule: FlawRule,
  disables: Flaw['disables'],
  detail: string,
  { source }: Parsed,
): Flaw {
  return { ...source.span(range), rule, disables, detail };
}

/** Code as a flaw's detail shows it. */
export function quoted(range: Range | undefined, { source }: Parsed): string {
  return `\`${source.quote(range)}\``;
}
