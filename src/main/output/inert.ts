/** Keeps a repository's text from acting on a terminal or a CI log. */

/** Control characters, line separators, and the marks that reorder the text around them. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const NAMED_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/**
 * Spells out whatever a terminal would obey. The result is one line, so it cannot start a line of its own
 * with `::` either, which GitHub Actions would take for a command.
 */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => NAMED_ESCAPES[character] ?? unicodeEscape(character));
}

/** Indented JSON that is safe to show in a terminal or a log: `JSON.stringify` leaves the controls past ASCII as they are. */
export function printableJson(value: unknown): string {
  return withoutLogCommands(JSON.stringify(value, null, 2)).replace(UNPRINTABLE, (character) =>
    character === '\n' ? character : unicodeEscape(character),
  );
}

/**
 * A GitHub Actions log obeys any line that starts with `::` or holds `##[`, whoever printed it.
 * The bracket is spelled as JSON does, so a JSON document keeps its meaning.
 */
function withoutLogCommands(text: string): string {
  return text.replaceAll('##[', '##\\u005b');
}

/** One line that neither a terminal nor a CI log acts on. */
export function inertLine(text: string): string {
  return withoutLogCommands(printable(text)).replace(/^(\s*):(?=:)/, '$1\\u003a');
}
