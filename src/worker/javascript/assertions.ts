import type { Assertion, AssertionKind, Observation, Pin } from '../../shared/facts.js';
import { observationOf, pinOfString } from '../analysis/observation.js';
import { find, type Node, walk } from '../parse/tree.js';
import type { AssertionCall } from './checks.js';
import type { Meaning } from './dialects.js';
import type { Script } from './file.js';
import type { FileText } from './file-text.js';
import { argumentsOf, isLiteral, operatorOf, unwrap } from './syntax.js';

const KINDS: Partial<Record<Meaning, AssertionKind>> = {
  truthy: 'presence',
  defined: 'presence',
  falsy: 'condition',
  absent: 'equal',
  length: 'partial',
  'inline-snapshot': 'snapshot',
};
const COMPARES = new Set<Meaning>(['equal', 'partial', 'bound', 'length', 'call-with', 'inline-snapshot']);
const LOOSE = new Set<Meaning>(['partial', 'bound', 'presence']);
const PREDICATE =
  /^(?:includes|test|has|startsWith|endsWith|every|some|equals|contains|match|existsSync|(?:is|has|are|can)[A-Z_]\w*)$/;
const NOTHING = new Set(['null', 'undefined']);

/** Says how much a check pins down, and what it copies. */
export function assertionOf(check: AssertionCall, script: Script, fileText: FileText): Assertion {
  const { meaning, negated, subject, matcher } = check;
  const call = callCheckOf(check, script);
  const weak = call ? call === 'bare' : isWeak(check, script);
  let kind = call ? 'call' : (KINDS[meaning] ?? (meaning as AssertionKind));
  if (!call && weak) kind = 'presence';
  else if (meaning === 'truthy' && !call) kind = 'condition';
  const assertion: Assertion = { kind, matcher, negated, weak, call, ...script.source.span(check.node) };
  if (call && meaning !== 'truthy' && meaning !== 'falsy' && isWeak(check, script)) assertion.looseKind = 'presence';
  else if (call && LOOSE.has(meaning)) assertion.looseKind = meaning as AssertionKind;

  const expected = COMPARES.has(meaning) ? expectedOf(check) : undefined;
  if (expected) {
    const literal = isLiteral(expected);
    const written = literal || expected.type === 'object' || expected.type === 'array';
    const { line, endLine } = script.source.span(expected);
    assertion.expected = { literal, lines: written ? endLine - line + 1 : 0 };
  }
  assertion.observes = observe(check, assertion, script);
  assertion.pin = pinOf(check, expected, script, fileText);
  // Text that is compared whole with a computed value is a golden file, whichever side it is on.
  const isGolden = meaning === 'equal' && expected !== undefined && !isLiteral(script.valueOf(expected));
  return subject && !isGolden && !call ? Object.assign(assertion, fileText.originOf(subject)) : assertion;
}

function expectedOf({ operands, matcher, style }: AssertionCall): Node | undefined {
  const named = style !== 'assert' && /property|attribute|nth/i.test(matcher);
  const operand = operands[named && operands.length > 1 ? 1 : 0];
  return operand && unwrap(operand);
}

function isWeak({ meaning, negated, subject, operands: [operand], matcher }: AssertionCall, script: Script): boolean {
  if (meaning === 'defined') return !negated;
  if (meaning === 'absent') return negated;
  if (meaning === 'truthy' || meaning === 'falsy') {
    return negated === (meaning === 'falsy') && (!subject || !isCondition(subject, script));
  }
  if (meaning === 'equal') return negated && NOTHING.has(operand?.type ?? '');
  if (meaning === 'bound')
    return !negated && /greater|above|least|gte?$/i.test(matcher) && script.text(operand) === '0';
  return /(?:^|\.)pass$/.test(matcher);
}

/** A comparison or predicate, whose truth says something exact. `x !== null` and `list.length > 0` do not. */
function isCondition(subject: Node, script: Script): boolean {
  const node = script.valueOf(subject);
  const [left, right] = node.children;
  if (node.type === 'unary_expression') return left?.type !== 'unary_expression';
  if (node.type === 'call_expression') return PREDICATE.test(script.call(node).name);
  if (node.type === 'member_expression') return /^(?:ok|success|(?:is|has)[A-Z]\w*)$/.test(script.text(right));
  if (node.type !== 'binary_expression' || !left || !right) return false;
  const operator = operatorOf(node, script.source);
  if (operator === '&&' || operator === '||')
    return isCondition(unwrap(right), script) || left.type === 'unary_expression';
  return !(operator.startsWith('!=') && NOTHING.has(right.type)) && !(operator === '>' && script.text(right) === '0');
}

/** How a check looks at a mock's calls, by its matcher or by reading the mock's record. */
function callCheckOf({ meaning, negated, subject }: AssertionCall, script: Script): Assertion['call'] {
  if (meaning === 'call-bare') return negated ? 'counted' : 'bare';
  if (meaning === 'call-counted') return 'counted';
  if (meaning === 'call-with') return 'with';
  if (!subject || meaning === 'type') return undefined;

  const value = unwrap(subject);
  const operand = value.type === 'binary_expression' || value.type === 'unary_expression' ? value.children[0] : value;
  const record = `.${script.nameOf(operand ?? value).path.join('.')}`;
  if (/\.mock\.(?:callCount\.\(\)|calls\.length)$|\.calls\.count\.\(\)$/.test(record)) return 'counted';
  if (/\.mock\.(?:calls|lastCall|results|invocationCallOrder)\b/.test(record)) return 'with';
  // These names are only a mock's record in sinon; elsewhere they are plain state.
  const sinon =
    /\.(?:(called)|(calledOnce|calledTwice|calledThrice|callCount|notCalled)|calledWith\w*|calledOnceWith\w*|getCall|firstCall|lastCall)\b/.exec(
      record,
    );
  if (!sinon || !script.source.mentions(/sinon/)) return undefined;
  if (sinon[1]) return meaning === 'truthy' && !negated ? 'bare' : 'counted';
  return sinon[2] ? 'counted' : 'with';
}

function pinOf(check: AssertionCall, expected: Node | undefined, script: Script, fileText: FileText): Pin | undefined {
  const { meaning, subject, negated } = check;
  if (meaning === 'snapshot' || meaning === 'inline-snapshot') return meaning;
  if (subject && deniesFile(check, script, fileText)) return 'deleted-file';
  if (!expected || negated) return undefined;
  const isSize = meaning === 'length' || (meaning === 'equal' && /\.(?:length|size)$/.test(script.text(subject)));
  // None and one are behaviour; a larger number is usually the size of some fixture.
  if (isSize) return (script.numberOf(expected) ?? 0) >= 2 ? 'count' : undefined;

  let pin: Pin | undefined;
  walk(script.valueOf(expected), (node) => {
    if (/^(?:string|template_string|regex)$/.test(node.type)) pin ??= pinOfString(script.text(node).slice(1, -1));
    return !pin;
  });
  return pin;
}

/** `expect(existsSync('src/old.ts')).toBe(false)`. */
function deniesFile(
  { subject, meaning, negated, matcher, operands }: AssertionCall,
  script: Script,
  fileText: FileText,
): boolean {
  if (!subject || !script.text(subject).includes('existsSync')) return false;
  const exists = find(subject, (node) => node.type === 'call_expression' && script.call(node).name === 'existsSync');
  const denied =
    meaning === 'falsy' ||
    /false$/i.test(matcher) ||
    operands[0]?.type === 'false' ||
    subject.type === 'unary_expression';
  return exists !== undefined && denied !== negated && fileText.kindOfPath(script.call(exists).args[0]) !== undefined;
}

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
