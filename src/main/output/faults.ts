/** The wording that the reports of `prove` and `review --prove` share. */
import { type Fault, PROOF_VERDICTS, type ProofSummary } from '../../shared/proof.js';
import { counted } from './wording.js';

/** "3 tests: 2 catches, 1 blind." */
export function verdictCounts({ tests, verdicts }: ProofSummary): string {
  const present = PROOF_VERDICTS.toReversed().filter((verdict) => verdicts[verdict] > 0);
  return `${counted(tests, 'test')}: ${present.map((verdict) => `${verdicts[verdict]} ${verdict}`).join(', ')}.`;
}

/** A fault as a sentence and a small diff. `verb` is what the test did, such as "passes although". */
export function faultLines({ file, line, change, before, after }: Fault, verb: string): string[] {
  const indents = [...before, ...after].filter((text) => /[^\s…]/.test(text)).map((text) => text.search(/\S/));
  const indent = new RegExp(`^\\s{0,${Math.min(...indents, 200)}}`);
  const marked = (mark: string, lines: string[]) =>
    lines.map((text) => `  ${mark} ${text.replace(indent, '').replaceAll('\t', '  ')}`);
  return [`${file}:${line}  ${verb} ${change}`, ...marked('-', before), ...marked('+', after)];
}
