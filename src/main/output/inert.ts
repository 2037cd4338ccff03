/** Escapes a repository's text so that a terminal or CI log cannot interpret it as commands. */

/** Control characters, line separators, and the marks that reorder the text around them. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const NAMED_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/**
 * Escapes control characters. The result is a single line, so it cannot start a new line with `::`, which GitHub
 * Actions would run as a command.
 */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => NAMED_ESCAPES[character] ?? unicodeEscape(character));
}

/** Indented JSON that is safe for a terminal or log. `JSON.stringify` does not escape non-ASCII control characters. */
export function printableJson(value: unknown): string {
  return withoutLogCommands(JSON.stringify(value, null, 2)).replace(UNPRINTABLE, (character) =>
    character === '\n' ? character : unicodeEscape(character),
  );
}

/**
 * GitHub Actions runs any log line that starts with `::` or contains `##[` as a command. The bracket becomes a JSON
 * escape, so a JSON document keeps its meaning.
 */
function withoutLogCommands(text: string): string {
  return text.replaceAll('##[', '##\\u005b');
}

/** Escapes one line for both a terminal and a CI log. */
export function inertLine(text: string): string {
  return withoutLogCommands(printable(text)).replace(/^(\s*):(?=:)/, '$1\\u003a');
}
