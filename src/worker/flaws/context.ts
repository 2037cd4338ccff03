/** What the rules know of a file, and the hooks by which a language holds them back. */
import type { Flaw, FlawRule, TargetId } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import type { Check, Claim } from '../analysis/checks.js';
import type { Stubbing } from '../analysis/stubbing.js';
import type { Handler, ShapeOf, View } from '../analysis/view.js';
import { ancestor, find, type Node } from '../parse/tree.js';

export type Try = ShapeOf<'try'>;

/** A callback that a test hands to the function `by`, and then leaves to itself. */
export interface Deferral {
  callback: Node;
  by: string;
  /** `runs-later` is sound if the test goes on to wait. A dropped promise cannot be waited for. */
  fate: 'runs-later' | 'promise-dropped' | 'failure-dropped' | 'never-called';
  /** The runner may still notice its failure, though not as that of this test. */
  mayFailRun?: boolean;
}

/** Each of these answers a kind of false finding. A language leaves out those that it has no need of. */
export interface Guards {
  /** Evaluating this code is the point, as inside `with raises(…)`. */
  expectsError?(node: Node): boolean;
  /** The compiler checks this code, so it need not run. */
  isCompileTimeCheck?(range: Range): boolean;
  /** Some of this code is in one build and not in another. */
  variesByBuild?(range: Range): boolean;
  /** The runner fails this test if no assertion has run by its end. */
  countsAssertions?(test: Node): boolean;
  /** This assertion on constants shows that its line was reached. */
  marksPath?(check: Check): boolean;
  /** This claim asks an equality that a type can define, and not whether a value is there. */
  asksEquality?(claim: Claim): boolean;
  /** Why this value of the claim's subject, by its library or its type, is never what a claim of presence rules out. */
  whyPresent?(value: Node, claim: Claim): string | undefined;
  /** The same where it is likely and not certain, which is only good for advice. */
  whyLikelyPresent?(subject: Node, claim: Claim | undefined): string | undefined;
  /** This is the name of an import, or of a member of one. */
  isImported?(node: Node): boolean;
  /** The callbacks that this statement of a test leaves to themselves. */
  deferralsOf?(statement: Node, test: Node): Deferral[];
  /** The value that one side of an equality stands for, as `x` in `approx(x)`. */
  comparedValue?(side: Node): Node;
  /** Comparing this expression with itself is a real test. */
  mayDifferFromItself?(expression: Node): boolean;
  /** Binding this value and writing it again recomputes nothing. */
  isRestatement?(value: Node): boolean;
  /** Something other than a check may fail the test when the `try` does not throw. */
  failsWithoutError?(attempt: Try, test: Node): boolean;
  /** The handler that the failures of these checks go to. Without this hook, no failure is ever swallowed. */
  handlerOfFailures?(attempt: Try, checks: Check[]): Handler | undefined;
  /** Code outside the `try` can tell whether its body got past `offset`. */
  leavesTrace?(attempt: Try, offset: number): boolean;
  /** A `try` with no check of its own is clean-up or a probe. */
  isCleanUp?(attempt: Try): boolean;
  isLogging?(call: Node): boolean;
  isSkip?(call: Node): boolean;
  /** A late failure of this floating check can still fail its test. */
  waitsAnyway?(check: Check): boolean;
  /** Nothing looks at what this test returns. */
  ignoresResult?(test: Node): boolean;
}

export interface FlawContext {
  view: View;
  checks: Check[];
  /** The functions that are tests. */
  tests: ReadonlySet<Node | undefined>;
  emptySuites?: Range[];
  guards: Guards;
  /** Absent where the file has no mocks that can be followed. */
  stubbing?: Stubbing;
  /** The flaws that only this language or its libraries can have. */
  ownFlaws?: Flaw[];
  /** The import that a call goes to, where nothing in the file replaces it. */
  importCalledBy?(call: Node): TargetId | undefined;
}

export function flawAt(range: Range, rule: FlawRule, disables: Flaw['disables'], detail: string, view: View): Flaw {
  return { ...view.source.span(range), rule, disables, detail };
}

export function checksIn(range: Range, { checks }: Pick<FlawContext, 'checks'>): Check[] {
  return touching(checks, range).filter(({ node }) => contains(range, node));
}

/** The test that holds a node, at any depth of callbacks. */
export function testAround(node: Node, { tests }: Pick<FlawContext, 'tests'>): Node | undefined {
  return ancestor(node, (above) => tests.has(above));
}

/** Whether a statement is the last that a test runs. */
export function endsTest(statement: Node, { tests }: Pick<FlawContext, 'tests'>): boolean {
  return statement.parent?.children.at(-1) === statement && tests.has(statement.parent.parent);
}

/** Whether `root` calls a function whose name matches. */
export function callsAny(root: Node, names: RegExp, view: View): boolean {
  return find(root, (node) => names.test(view.as('call', node)?.name ?? '')) !== undefined;
}
