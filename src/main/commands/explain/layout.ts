import { inertLine } from '../../output/inert.js';
import { type Terminal, terminalOf } from '../../output/terminal.js';
import { wrap } from '../../output/wrap.js';

export interface Line {
  /** Our own text at the left. What wraps is indented by its width. */
  label?: string;
  text: string;
  tone?: keyof Pick<Terminal['colors'], 'bold' | 'dim' | 'red' | 'yellow' | 'cyan'>;
  /** Cut at the terminal's edge, and not wrapped. */
  isCode?: boolean;
}

const NARROWEST_WIDTH = 20;

/** Coloured and fitted on a terminal, plain anywhere else. Empty sections are left out. */
export function layOut(sections: Line[][], stream: NodeJS.WriteStream): string {
  const terminal = stream.isTTY ? terminalOf(stream) : null;
  const render = (line: Line) => (terminal ? fitted(line, terminal) : [(line.label ?? '') + inertLine(line.text)]);
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.flatMap(render).join('\n')}\n`)
    .join('\n');
}

function fitted({ label = '', text, tone, isCode }: Line, { width, colors }: Terminal): string[] {
  const paint = tone ? colors[tone] : String;
  const room = Math.max(NARROWEST_WIDTH, width - label.length);
  const [first = '', ...rest] = wrap(inertLine(text), isCode ? room - 2 : room);
  if (isCode) return [colors.dim(label) + paint(rest.length > 0 ? `${first} …` : first)];
  return [paint(label + first), ...rest.map((part) => ' '.repeat(label.length) + paint(inertLine(part)))];
}
