/** A GitHub Actions log obeys any line that starts with `::` or holds `##[`, whoever printed it. */
import { printable } from './text.js';

/** Spells the bracket as JSON does, so a JSON document keeps its meaning. */
export function withoutLogCommands(text: string): string {
  return text.replaceAll('##[', '##\\u005b');
}

/** One line that neither a terminal nor a CI log acts on. */
export function inertLine(text: string): string {
  return withoutLogCommands(printable(text)).replace(/^(\s*):(?=:)/, '$1\\u003a');
}
