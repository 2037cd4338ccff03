import { type Constant, ORDERINGS } from '../analysis/constants.js';
import { quoted } from '../flaws/flaw.js';
import type { Check } from './checks.js';
import { bare, isBinary, numberOf, stringOf } from './expressions.js';
import type { SwiftFile } from './file.js';
import { type Node, spelling, split } from './syntax.js';

const KEYWORDS = new Map<string, Constant>([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

/** Why a check passes whatever the code under test does, if it must. */
export function alwaysTrue(check: Check, file: SwiftFile): string | undefined {
  const { relation, negated, subject, operand, call } = check;
  if (outcomeOf(check, file) === !negated) return `${quoted(call, file)} checks only constants`;
  if (negated) return undefined;

  const isTernary = subject.some((node) => node.text === '?' && isBinary(node));
  const alternatives = relation === 'true' && !isTernary ? split(subject, '||') : [];
  if (alternatives.some((part) => constantOf(part, file) === true))
    return `${quoted(call, file)} has \`true\` as an alternative`;
  const isSameObject = relation === '===' && subject.length === 1 && spelling(subject) === spelling(operand ?? []);
  if (isSameObject && file.lookUp(subject[0])[0]?.declaration?.keyword === 'let') {
    return `${quoted(call, file)} compares an object with itself`;
  }
  const bound = numberOf(operand) ?? Number.NaN;
  const isCount = subject.length > 2 && subject.at(-1)?.text === 'count' && !subject.some(isBinary);
  const isBelowZero = (relation === '>=' && bound <= 0) || (relation === '>' && bound < 0);
  return isCount && isBelowZero ? `${quoted(call, file)} holds for every count` : undefined;
}

/** Undefined unless both sides are constants. */
function outcomeOf({ relation, subject, operand }: Check, file: SwiftFile): boolean | undefined {
  const left = constantOf(subject, file);
  const right = operand ? constantOf(operand, file) : null;
  if (left === undefined || right === undefined) return undefined;
  if (relation === 'true') return typeof left === 'boolean' ? left : undefined;
  if (relation === '==') return left === right;
  if (typeof left !== 'number' || typeof right !== 'number') return undefined;
  return ORDERINGS[relation]?.(left, right);
}

function constantOf(expression: Node[], file: SwiftFile): Constant | undefined {
  const nodes = bare(expression);
  const [binding] = nodes.length === 1 ? file.lookUp(nodes[0]) : [];
  // An annotation may turn a literal into any type, and a constant under `#if` differs between builds.
  if (binding && (binding.type.length > 0 || binding.declaration?.statement.directives.length)) return undefined;
  const value = file.valueOf(nodes);
  const [only] = value;
  if (!only || value.length > 1 || only.kind === 'number') return numberOf(value);
  // Swift compares strings by meaning, so only plain ASCII can be compared by its spelling.
  return /^"[ -[\]-~]*"$/.test(only.text) ? stringOf(only) : KEYWORDS.get(only.text);
}
