import type { Assertion, Observation } from '../../shared/facts.js';
import { observationOf } from '../analysis/observation.js';
import type { Node } from '../parse/tree.js';
import type { AssertionCall } from './checks.js';
import type { Meaning } from './dialects.js';
import type { Script } from './file.js';
import { argumentsOf } from './syntax.js';

const WITHOUT_OPERAND = new Set<Meaning>(['truthy', 'falsy', 'defined', 'absent', 'presence', 'condition', 'other']);
/** The snapshot is in another file, and is taken to be of middling size. */
const SNAPSHOT_SIZE = 60;

export function observe(check: AssertionCall, { weak }: Assertion, script: Script): Observation {
  const { subject, meaning, negated, matcher } = check;
  const values = expectedValues(check, script).map((node) => script.text(script.valueOf(node)));
  const name = subject && script.nameOf(subject);
  const isCall = name?.path.at(-1) === '()';
  // The truth of a call is the whole answer of a predicate, and no mere presence or absence.
  const isAnswer = isCall && (meaning === 'truthy' || meaning === 'falsy');
  const observation = observationOf({
    // A request has no subject, but `.expect('Location', …)` names a header.
    subject: subject ? script.text(subject) : values.slice(0, -1).join(),
    expected: values.join(),
    negated: negated && !isAnswer,
    expectsNothing: !isAnswer && expectsNothing(check, values),
    weak: !isAnswer && (weak || checksShape(check, script)),
    direct: isCall && name.from === 'import',
  });
  if (/snapshot$/i.test(matcher) && values.length === 0) observation.size = SNAPSHOT_SIZE;
  if (!negated && values.some((value) => /^[45]\d\d$/.test(value)) && isStatus(check, script))
    observation.errorStatus = true;
  return observation;
}

function expectedValues({ node, style, meaning, operands }: AssertionCall, script: Script): Node[] {
  if (WITHOUT_OPERAND.has(meaning)) return [];
  const given = style === 'request' ? argumentsOf(node) : operands;
  // What follows the expected value of an `assert` is a message.
  const values = style === 'assert' && meaning !== 'call-with' ? given.slice(0, 1) : given;
  return values.filter((value) => !script.functionOf(value) && script.text(value) !== 'done');
}

function expectsNothing({ meaning, matcher }: AssertionCall, [value]: string[]): boolean {
  const isSize = meaning === 'length' || meaning === 'call-counted';
  return meaning === 'absent' || meaning === 'falsy' || /false$/i.test(matcher) || (isSize && value === '0');
}

function checksShape({ meaning, matcher, operands, subject }: AssertionCall, script: Script): boolean {
  const namesProperty = /property$/i.test(matcher) && operands.length === 1;
  return meaning === 'presence' || namesProperty || /^typeof\b/.test(script.text(subject));
}

function isStatus({ style, subject }: AssertionCall, script: Script): boolean {
  return style === 'request' || /status|code/i.test(script.text(subject));
}
