import type { Range } from '../../shared/ranges.js';
import { type Masked, pairBrackets } from './mask.js';

/** The text that an `#if`, `#elif` or `#else` governs. */
interface Branch extends Range {
  condition: string;
}

/** The branches that no build compiles, and those that cannot be read on after the branch before them. */
export function sortBranches(text: string, masked: Masked): { dead: Range[]; rivals: Range[] } {
  const dead: Range[] = [];
  const rivals: Range[] = [];
  for (const branches of conditionals(text, masked.directives)) {
    const certain = branches.findIndex(({ condition }) => condition === 'true');
    const isDead = ({ condition }: Branch, index: number) => condition === 'false' || (certain >= 0 && index > certain);
    dead.push(...branches.filter(isDead));
    const live = branches.filter((branch, index) => !isDead(branch, index));
    if (!live.every((branch) => standsAlone(branch, masked.code))) rivals.push(...live.slice(1));
  }
  return { dead, rivals };
}

function conditionals(text: string, directives: Range[]): Branch[][] {
  const all: Branch[][] = [];
  const open: Branch[][] = [];
  for (const { start, end } of directives) {
    const [, word, condition = ''] = /#\s*(if|elif|else|endif)\b([^/]*)/.exec(text.slice(start, end)) ?? [];
    if (!word) continue;
    if (word === 'if') open.push([]);
    const branches = open.at(-1);
    if (!branches) continue;
    const previous = branches.at(-1);
    if (previous) previous.end = start;
    if (word === 'endif') all.push(open.pop() as Branch[]);
    else branches.push({ start: end, end, condition: condition.trim() });
  }
  return all;
}

/** Whole statements, members or attributes, as opposed to a piece of one. */
function standsAlone({ start, end }: Range, code: string): boolean {
  const piece = code.slice(start, end).trim();
  const followsWhole = /(?:^|[;{}\]:])$/.test(code.slice(0, start).trimEnd().slice(-1));
  return piece === '' || (followsWhole && /^[\w[].*[;}\]]$/s.test(piece) && pairBrackets(piece) !== undefined);
}
