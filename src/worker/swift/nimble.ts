import type { Assertion } from '../facts.js';
import { quoted } from '../flaw.js';
import type { Call } from './expressions.js';
import type { SwiftFile } from './file.js';
import { oracle } from './oracles.js';
import { spanOf, spelling } from './syntax.js';

/** Nimble's `expect(x).to(…)` and `expect(x) == y`, as XCTest cases use them. */
export function nimbleAssertions(file: SwiftFile): Assertion[] {
  return file.calls
    .filter(({ name, receiver, node }) => name === 'expect' && receiver === undefined && file.lookUp(node).length === 0)
    .map((call) => assertionAt(call, file));
}

function assertionAt(call: Call, file: SwiftFile): Assertion {
  const [statement] = file.statementsAround(call.node);
  const rest = statement?.nodes.filter(({ start }) => start >= call.end) ?? [];
  const matcher = spelling(rest);
  const assertion = oracle('other', 'expect', spanOf([call, ...rest]));
  // The only statement of a body may be its result.
  const isDropped = rest.length === 0 && statement?.start === call.start && !returnsValue(call, file);
  if (isDropped) {
    return {
      ...assertion,
      flaw: { rule: 'incomplete-assertion', detail: `${quoted(call, file)} has no matcher` },
    };
  }
  const negated = /^(?:!=|\. (?:toNot|notTo|toEventuallyNot|toNever) )/.test(matcher);
  if (negated && /\(beNil \(\)\)$|^!= nil$/.test(matcher))
    return { ...assertion, negated, kind: 'presence', weak: true };
  return { ...assertion, negated, kind: /^[=!]=|\(equal /.test(matcher) ? 'equal' : 'other' };
}

function returnsValue({ node }: Call, file: SwiftFile): boolean {
  const [around] = file.declarationsAround(node);
  return around?.body !== node.parent || (around?.header.some(({ text }) => text === '->') ?? false);
}
