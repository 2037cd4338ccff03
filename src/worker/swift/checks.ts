/** Reads the assertions of XCTest, Swift Testing and their common companions into one shape. */

import { type AssertionCall, NIMBLE_MATCHERS, OPPOSITES, RELATIONS } from './dialects.js';
import type { Examples } from './examples.js';
import type { SwiftFile } from './file.js';
import { type Node, spanOf, spelling } from './parse.js';
import { isSignature } from './statements.js';
import { bare, type Call, callAt, comparisonOf, isBinary, labelled, lastName } from './syntax.js';

export function assertionCallOf(call: Call): AssertionCall | undefined {
  const { name, receiver, args } = call;
  if (name === 'record' && receiver === 'Issue') return { call, relation: 'other', negated: false, subject: [] };
  if (receiver !== undefined && !/^(?:XCTest|SnapshotTesting)$/.test(receiver)) return undefined;
  const relation = RELATIONS.get(OPPOSITES.get(name) ?? name);
  if (!relation) return undefined;

  const [first, second] = args;
  const check: AssertionCall = { call, relation, negated: OPPOSITES.has(name), subject: bare(first?.value ?? []) };
  if (relation === 'other') return { ...check, subject: [] };
  if (relation !== 'true') {
    const compares = /^[=<>]/.test(relation) && !name.endsWith('Nil');
    return compares ? { ...check, operand: bare(second?.value ?? []) } : check;
  }
  if (first && !first.label) return conditionOf(check);
  // `#expect(throws:)`, `#expect(processExitsWith:)` and `#expect { … } throws: { … }`.
  return { call, relation: 'error', negated: spelling(labelled(call, 'throws') ?? []) === 'Never . self', subject: [] };
}

/** Looks inside a condition, so that `#expect(a == b)` and `XCTAssertEqual(a, b)` come out alike. */
export function conditionOf(check: AssertionCall): AssertionCall {
  const { subject, negated, call } = check;
  const comparison = comparisonOf(subject);
  if (comparison) {
    const { left, operator, right } = comparison;
    const relation = operator.replace('!', '=') as AssertionCall['relation'];
    return { ...check, relation, negated: negated !== operator.startsWith('!'), subject: left, operand: right };
  }
  if (subject.some(isBinary)) return check;
  if (subject[0]?.text === '!') return conditionOf({ ...check, negated: !negated, subject: bare(subject.slice(1)) });
  // The compiler warns of a constant condition unless it is written `Bool(true)`.
  if (subject.length === 2 && subject[0]?.text === 'Bool') return { ...check, subject: subject[1]?.children ?? [] };
  return call.name === '#require' && !negated && !isPredicate(subject) ? { ...check, relation: 'presence' } : check;
}

function isPredicate(subject: Node[]): boolean {
  return /^(?:true|false|(?:is|has|can|contains|allSatisfy)(?![a-z]))/.test(lastName(subject)?.text ?? '');
}

// Nimble's `expect(x).to(…)` and `expect(x) == y`.

const OPENS = /^(?:expect|require)[as]?$/;
const UNWRAPS = /^(?:unwrap|pollUnwrap)[as]?$/;
const NEGATES = /^(?:toNot|notTo|toEventuallyNot|toNotEventually|toNever|neverTo)$/;
const POLLS = /Eventually|Never|never|Always|always/;
const OPERATOR = /^(?:[=!]==?|[<>]=?)$/;

export function nimbleChecks(file: SwiftFile, examples: Examples): AssertionCall[] {
  const isNimbles = ({ receiver, node }: Call) =>
    receiver === 'Nimble' || (receiver === undefined && file.lookUp(node).length === 0);
  return file.calls.flatMap((call): AssertionCall | [] => {
    const { name } = call;
    if (!(OPENS.test(name) || UNWRAPS.test(name) || /^(?:fail|requireFail)$/.test(name)) || !isNimbles(call)) return [];
    if (OPENS.test(name)) return expectation(call, file, examples);
    return UNWRAPS.test(name)
      ? { call, relation: 'presence', negated: false, subject: subjectOf(call) }
      : { call, relation: 'other', negated: false, subject: [] };
  });
}

function subjectOf({ args, closures }: Call): Node[] {
  return bare(args.find(({ label }) => label === undefined)?.value ?? closures);
}

function expectation(opening: Call, file: SwiftFile, examples: Examples): AssertionCall {
  const [statement] = file.statementsAround(opening.node);
  const isInStatement = statement !== undefined && opening.node.parent === statement.block;
  const rest = isInStatement ? statement.nodes.filter(({ start }) => start >= opening.end) : [];
  const call = { ...opening, ...spanOf([opening, ...rest]) };
  const check: AssertionCall = { call, relation: 'other', negated: false, subject: subjectOf(opening) };
  const [first, second] = rest;
  if (!first) return { ...check, incomplete: statement?.start === call.start && !isResult(call, file, examples) };

  if (OPERATOR.test(first.text)) {
    const operand = bare(rest.slice(1));
    if (operand.some((node) => isBinary(node) && /^(?:&&|\|\||±)$/.test(node.text))) return check;
    const relation = first.text.replace('!', '=') as AssertionCall['relation'];
    return { ...check, relation, negated: first.text.startsWith('!'), operand };
  }
  const verb = first.text === '.' ? callAt(second) : undefined;
  const written = verb?.args[0]?.value ?? [];
  const matcher = callAt(written[0]);
  // Matchers that are chained or combined say more than the first of them.
  if (!verb || !matcher || verb.end !== call.end || matcher.end !== written.at(-1)?.end) return check;
  return matched({ ...check, negated: NEGATES.test(verb.name), polls: POLLS.test(verb.name) }, matcher);
}

function matched(check: AssertionCall, matcher: Call): AssertionCall {
  const { name, args } = matcher;
  if (name === 'beEmpty') return { ...check, relation: check.negated ? 'presence' : 'partial', weak: check.negated };
  const relation = NIMBLE_MATCHERS.find(([names]) => names.test(name))?.[1] ?? 'other';
  if (relation === 'true') {
    const condition = { ...check, relation, negated: check.negated !== name.startsWith('beFals') };
    // `expect(a != a).to(beFalse())` tests the operator.
    return condition.negated ? condition : conditionOf(condition);
  }
  const operand = /^(?:error|snapshot|other)$/.test(relation) ? undefined : args[0] && bare(args[0].value);
  // `equal` fails on nil, whichever way it is asked.
  if (name === 'equal' && spelling(check.subject) === 'nil') return check;
  return { ...check, relation: labelled(matcher, 'within') ? 'bound' : relation, operand };
}

/** The only statement of a function or closure may be its result. */
function isResult({ node }: Call, file: SwiftFile, examples: Examples): boolean {
  const [around] = file.declarationsAround(node);
  if (around?.body === node.parent) return around?.header.some(({ text }) => text === '->') ?? false;
  const statements = file.statementsIn(node.parent).filter(({ nodes }) => !isSignature(nodes));
  const isSwitch = statements.some(({ keyword, nodes }) => keyword === 'case' || nodes[0]?.kind === 'directive');
  return isSwitch || (statements.length === 1 && examples.around(node)?.body !== node.parent);
}
