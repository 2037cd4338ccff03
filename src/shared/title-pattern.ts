/** `text` as the source of a regular expression that matches just it. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** For a block whose registering function may add text, or suites, before and after the title. */
export function withLooseTitle({ title, titlePattern }: { title: string; titlePattern?: string }) {
  return { title, titlePattern: `.*?${titlePattern ?? escapePattern(title)}.*?`.replaceAll('.*?.*?', '.*?') };
}
