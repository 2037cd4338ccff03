import type { Assertion, AssertionKind, Pin, TextKind } from '../../shared/facts.js';
import { textKindOf } from '../analysis/effects.js';
import { observationOf, pinOfSize, pinOfString } from '../analysis/observation.js';
import { find, type Node, walk } from '../parse/tree.js';
import type { AssertionCall, Meaning } from './dialects.js';
import type { Unit } from './file.js';
import { recordCheckOf } from './mocks.js';
import { isCollection, isCreation, isLiteral } from './syntax.js';

const KINDS: Partial<Record<Meaning, AssertionKind>> = {
  same: 'equal',
  true: 'condition',
  false: 'condition',
  null: 'equal',
  empty: 'condition',
  length: 'partial',
};
const COMPARES = new Set<Meaning>(['equal', 'same', 'partial', 'bound', 'length']);
const SAYS_PRESENT = /^[^&|]*(?:!=\s*null|is\s+not\s+null|(?:Count|Length|Count\(\))\s*>\s*0|\.Any\(\)|\.HasValue)$/;
const KEEPS_TEXT = /^(?:Replace\w*|Trim\w*|To(?:Lower|Upper)\w*|Split|Substring|Contains|(?:Starts|Ends)With|IndexOf)$/;

/** Says how much a check pins down, and what it copies. */
export function assertionOf(check: AssertionCall, unit: Unit): Assertion {
  const { meaning, negated, matcher, subject } = check;
  const call = check.call ?? recordCheckOf(check, unit);
  const weak = call ? call === 'bare' : isWeak(check, unit);
  const plainKind = weak ? 'presence' : (KINDS[meaning] ?? (meaning as AssertionKind));
  const expected = COMPARES.has(meaning) ? check.expected : undefined;
  // Text that is compared whole with a computed value is a golden file.
  const isGolden = meaning === 'equal' && expected !== undefined && !isLiteral(unit.locals.valueOf(expected));
  return {
    ...unit.source.span(check.node),
    kind: call ? 'call' : plainKind,
    matcher,
    negated,
    weak,
    call,
    expected: expected && describe(expected, unit),
    observes: observationOf({
      subject: unit.text(subject),
      expected: unit.text(check.expected && unit.locals.valueOf(check.expected)),
      expectsNothing: meaning === 'null' || meaning === 'empty' || meaning === 'false',
      negated,
      weak,
    }),
    pin: pinOf(check, expected, unit),
    text: subject && !isGolden ? textOf(subject, unit) : undefined,
  };
}

function describe(expected: Node, unit: Unit): Assertion['expected'] {
  const literal = isLiteral(expected);
  const { line, endLine } = unit.source.span(expected);
  return { literal, lines: literal || isCollection(expected) || isCreation(expected) ? endLine - line + 1 : 0 };
}

function isWeak({ meaning, negated, matcher, subject, expected }: AssertionCall, unit: Unit): boolean {
  if (meaning === 'null' || meaning === 'empty') return negated;
  if (meaning === 'equal') return negated && expected?.type === 'null_literal';
  if (meaning === 'bound') return !negated && /Greater(?:Than)?$|That$/.test(matcher) && unit.text(expected) === '0';
  // A condition is always a boolean here, so it is exact unless it only says that there is something.
  if (meaning === 'true') return !negated && SAYS_PRESENT.test(unit.text(subject));
  if (meaning === 'false') return !negated && /^string\.IsNullOr\w+\(/i.test(unit.text(subject));
  return matcher.endsWith('.Pass');
}

function pinOf({ meaning, negated, subject }: AssertionCall, expected: Node | undefined, unit: Unit): Pin | undefined {
  if (meaning === 'snapshot') return 'snapshot';
  if (meaning === (negated ? 'true' : 'false') && fileKindOf(subject, /^Exists$/, unit)) return 'deleted-file';
  if (!expected || negated) return undefined;
  const value = unit.locals.valueOf(expected);
  const isSize =
    meaning === 'length' || (meaning === 'equal' && /\.(?:Length|Count(?:\(\))?)$/.test(unit.text(subject)));
  if (isSize) return pinOfSize(Number(unit.text(value)));
  const pinOfNode = (node: Node | undefined) => pinOfString(unit.stringOf(node) ?? '');
  return pinOfNode(find(value, pinOfNode));
}

/** The kind of repository text that an expression holds, through variables and string methods. */
function textOf(expression: Node, unit: Unit): TextKind | undefined {
  const seen = new Set<Node>();
  let node: Node | undefined = expression;
  while (node && !seen.has(node)) {
    seen.add(node);
    const value = unit.locals.valueOf(node);
    const step = unit.step(value);
    if (value.type === 'await_expression') node = value.children[0];
    else if (step && KEEPS_TEXT.test(step.name)) node = step.receiver;
    else return fileKindOf(value, /^Read(?:All)?(?:Text|Lines)(?:Async)?$/, unit);
  }
  return undefined;
}

/** What kind of file a call of `File.<method>` is about. */
function fileKindOf(node: Node | undefined, method: RegExp, unit: Unit): TextKind | undefined {
  const call = unit.step(node);
  if (!call?.args[0] || !method.test(call.name) || unit.typeName(call.receiver) !== 'File') return undefined;
  const pieces = pathPieces(call.args[0], unit);
  // A bare name below a folder that we cannot see is as likely to be what the test generated.
  return pieces.some((piece) => /\.\.|[\\/]|^(?:src|docs?)$/.test(piece)) ? textKindOf(pieces) : undefined;
}

/** The strings that a path is made of, and the names that say that it is a temporary one. */
function pathPieces(path: Node, unit: Unit, seen = new Set<Node>()): string[] {
  const pieces: string[] = [];
  walk(path, (node) => {
    const value = unit.locals.valueOf(node);
    const text = unit.stringOf(node);
    if (text !== undefined) pieces.push(text);
    else if (node.type !== 'identifier') return;
    else if (/te?mp|output/i.test(unit.text(node))) pieces.push('temp');
    else if (value !== node && !seen.has(value)) pieces.push(...pathPieces(value, unit, seen.add(value)));
  });
  return pieces;
}
