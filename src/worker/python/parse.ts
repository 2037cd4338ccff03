import type { Range } from '../../shared/ranges.js';
import { loadGrammar, parse } from '../parse/grammar.js';
import type { Tree } from '../parse/tree.js';

const GRAMMAR = 'python';
const PRUNING = {
  opaque: new Set(['dotted_name', 'relative_import']),
  dropped: new Set([
    'string_start',
    'string_content',
    'string_end',
    'escape_sequence',
    'escape_interpolation',
    'line_continuation',
  ]),
};

const STRING = /"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'/s;
const TOKEN = new RegExp(`${STRING.source}|#[^\\n]*|[()[\\]{}\\n]`, 'gs');
/** Whatever could be a test, a check or a call, or a letter of a name that was not saved as UTF-8. */
const MATTERS = /\b(?:def|class|assert|raise)\b|[\w)\]]\(|\uFFFD/;

export function loadPython(): Promise<void> {
  return loadGrammar(GRAMMAR, PRUNING);
}

/** The tree, with only those errors that may have cost a test or a call. */
export function parsePython(text: string): Tree {
  const tree = parse(GRAMMAR, text);
  if (tree.errors.length === 0) return tree;
  const second = parse(GRAMMAR, joinBracketedLines(text));
  const best = sizeOf(second.errors) < sizeOf(tree.errors) ? second : tree;
  // A file without tests or checks is the input of some test, and may be broken on purpose.
  const errors = /\bdef\s+test|\bassert/.test(text) ? best.errors.filter((error) => matters(error, text)) : [];
  return { root: best.root, comments: tree.comments, errors };
}

/** The grammar ends a block at a line that is indented less, even inside brackets. Offsets stay as they are. */
function joinBracketedLines(text: string): string {
  let depth = 0;
  return text.replace(TOKEN, (token) => {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth = Math.max(depth - 1, 0);
    else if (depth > 0 && /^[#\n]/.test(token)) return ' '.repeat(token.length);
    return token;
  });
}

function sizeOf(errors: Range[]): number {
  return errors.reduce((sum, { start, end }) => sum + end - start + 1, 0);
}

function matters({ start, end }: Range, text: string): boolean {
  const lost = text.slice(start, end);
  return lost.includes('\n') || MATTERS.test(lost);
}
