/** The ways in which a test can fail without an assertion of XCTest or Swift Testing. */
import type { Assertion, Span } from '../../shared/facts.js';
import { type Declaration, inherited, isType } from './declarations.js';
import { type Examples, handedCalls } from './examples.js';
import type { SwiftFile } from './file.js';
import { isFakeName } from './mocks.js';
import { type Node, spanOf, spelling } from './parse.js';
import type { Statement } from './statements.js';
import { type Call, isMember } from './syntax.js';
import { findSignalWaits } from './waits.js';

/** Waits for expectations, expected failures, baselines, and what Nimble and the Composable Architecture check. */
const ENFORCED =
  /^(?:waitForExpectations|confirmation|withKnownIssue|XCTExpectFailure|measure|measureMetrics|recordFailure|reportIssue|fail|waitUntil|TestStore|TestStoreOf)$/;
const TRAPS = /^(?:fatalError|precondition|preconditionFailure|assert|assertionFailure|abort)$/;
/** In a UI test these fail when the element is missing. */
const UI_ACTION =
  /^(?:tap|doubleTap|click|doubleClick|typeText|press|swipe(?:Up|Down|Left|Right)|adjust|performAccessibilityAudit)$/;

/** ViewInspector throws when it finds no such view, SwiftCheck when a property is refuted, and KIF when a view is missing. */
const LIBRARY_CHECKS = new Map([
  ['ViewInspector', /^(?:find|inspect)$/],
  ['SwiftCheck', /^(?:forAll\w*|exists)$/],
  ['KIF', /^(?:waitFor(?!TimeInterval|Animations)\w+|tapView|enterText)$/],
]);

/** `written` holds the calls that are assertions already. */
export function findImplicit(file: SwiftFile, examples: Examples, written: Set<Node>): Assertion[] {
  const libraries = file.imports.flatMap((name) => LIBRARY_CHECKS.get(name) ?? []);
  const isUITest = file.nodes.some(({ text }) => text.startsWith('XCUI') || text.endsWith('UITests'));
  const calls = file.calls.filter(
    (call) =>
      (isEnforced(call, file) && !written.has(call.node)) ||
      libraries.some((names) => names.test(call.name)) ||
      (isUITest && call.receiver !== undefined && UI_ACTION.test(call.name)),
  );
  const throws = file.nodes.filter((node) => node.text === 'throw' && !isMember(node) && throwFails(node, file));
  return [
    ...calls.map((call) => oracle('implicit', call.name, call)),
    ...handedCalls(examples, file).map((node) => oracle('implicit', node.text, node)),
    ...findSignalWaits(file)
      .filter(({ node }) => !isInDouble(node, file))
      .map(({ name, node }) => oracle('implicit', name, node)),
    ...throws.map((node) => oracle('implicit', 'throw', node)),
    ...file.statements.flatMap((statement) => discardedCheck(statement, file) ?? []),
    ...file.declarations.filter(isConstraintCheck).map(({ name, title }) => oracle('type', name, title)),
  ];
}

function oracle(kind: Assertion['kind'], matcher: string, span: Span): Assertion {
  return { ...spanOf([span]), kind, matcher, negated: false, weak: false };
}

export function isTrap(name: string): boolean {
  return TRAPS.test(name);
}

function isEnforced({ name, receiver, node, args }: Call, file: SwiftFile): boolean {
  const label = args[0]?.label;
  if (name === 'wait') return label === 'for' && (receiver === undefined || /^(?:self|\w*[tT]estCase)$/.test(receiver));
  if (name === 'fulfillment') return label === 'of';
  if (name === 'XCTIssue' || name === 'waitForExpectations') return true;
  if (receiver !== undefined && !/^(?:self|Swift|Testing)$/.test(receiver)) return false;
  if (name === 'exit') return !/^(?:0|EXIT_SUCCESS)$/.test(spelling(args[0]?.value ?? []));
  if (isTrap(name)) return !isInDouble(node, file);
  return ENFORCED.test(name) && file.lookUp(node).length === 0;
}

function throwFails(node: Node, file: SwiftFile): boolean {
  return node.next?.text !== 'XCTSkip' && !isInDouble(node, file);
}

/** What a double throws, or leaves unimplemented, is input for the code under test. */
function isInDouble(node: Node, file: SwiftFile): boolean {
  const type = file.declarationsAround(node).find(isType);
  return type !== undefined && isFakeName(type.name) && !type.name.endsWith('Tests') && inherited(type).length > 0;
}

/** `let _: Int = f()` and `_ = x as P` ask the compiler; `_ = x!` and `_ = x as! T` are written only to trap. */
function discardedCheck(statement: Statement, file: SwiftFile): Assertion | undefined {
  const texts = statement.nodes.map(({ text }) => text);
  const [first, second] = /^(?:let|var)$/.test(statement.keyword) ? texts.slice(1) : texts;
  if (first !== '_' || (second !== ':' && second !== '=')) return undefined;
  const cast = texts.lastIndexOf('as');
  if (texts.at(-1) === '!' || (cast > 0 && texts[cast + 1] === '!')) return oracle('implicit', '!', statement);
  // `let total: Int = f()`, and then `_ = total` to silence the warning that it is unused.
  const [discarded] = statement.nodes.length === 3 ? file.lookUp(statement.nodes[2]) : [];
  const isAnnotated = discarded?.declaration?.statement === statement.previous && Boolean(discarded?.type.length);
  return second === ':' || (isAnnotated && statement.previous !== undefined) || (cast > 0 && texts[cast + 1] !== '?')
    ? oracle('type', 'type annotation', statement)
    : undefined;
}

/** `func needsSendable<T: Sendable>(_: T) {}` and `func take(_ x: any Codable) { _ = x }` check by compiling. */
function isConstraintCheck({ keyword, header, body, owner }: Declaration): boolean {
  const doesNothing = body && body.children.length <= 3 && /^(?:_ = \w+)?$/.test(spelling(body.children));
  // An idle method of any other type is there to satisfy a protocol.
  if (keyword !== 'func' || !doesNothing || (owner && !/(?:Tests?|TestCase|Spec)$/.test(owner.name))) return false;
  const generics = header[0]?.text === '<' ? spelling(header.slice(0, 1)) : '';
  return generics.includes(':') || /\b(?:some|any|where) /.test(spelling(header));
}
