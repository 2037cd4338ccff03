import type { Fault } from '../../shared/proof.js';

/** A fault as a sentence and a small diff. `verb` is what the test did, such as "passes although". */
export function faultLines({ file, line, change, before, after }: Fault, verb: string): string[] {
  const indents = [...before, ...after].filter((text) => /[^\s…]/.test(text)).map((text) => text.search(/\S/));
  const indent = new RegExp(`^\\s{0,${Math.min(...indents, 200)}}`);
  const marked = (mark: string, lines: string[]) => lines.map((text) => `  ${mark} ${text.replace(indent, '')}`);
  return [`${file}:${line}  ${verb} ${change}`, ...marked('-', before), ...marked('+', after)];
}
