/** Checks that no passing run reaches, and failures that never reach the runner. */

import type { Flaw } from '../../facts.js';
import { flawAt, quoted } from '../../flaw.js';
import { touching } from '../../ranges.js';
import { childOfType, contains, find, type Node, type Range } from '../../tree.js';
import type { Check } from '../checks.js';
import { truthOf } from '../constants.js';
import { catches, caughtBy, handlersOf } from '../handlers.js';
import type { Script } from '../script.js';
import { isSkip } from '../skips.js';
import {
  argumentsOf,
  bodyOf,
  expressionOf,
  isFiller,
  isLiteral,
  managersOf,
  ownerOf,
  ownNodes,
  unwrap,
} from '../syntax.js';
import type { TestModule } from '../test-module.js';

const JUMP = /^(?:return|raise|continue|break)_statement$/;
const ONLY_TELLS = /^(?:print|pprint\.\w+|logging\.\w+|traceback\.print_\w+)$/;

export class ControlFlow {
  readonly #module: TestModule;
  readonly #script: Script;
  readonly #checks: Check[];

  constructor(module: TestModule, checks: Check[]) {
    this.#module = module;
    this.#script = module.script;
    this.#checks = checks;
  }

  flaws(): Flaw[] {
    const script = this.#script;
    return [
      ...script.nodes('block').map((block) => this.#afterJump(block) ?? this.#neverEntered(block)),
      ...script.nodes('try_statement').map((node) => this.#swallowed(node) ?? this.#onlyOnError(node)),
      ...script.nodes('with_statement').map((node) => this.#suppressed(node)),
    ].filter((flaw) => flaw !== undefined);
  }

  #checksIn(range: Range): Check[] {
    return touching(this.#checks, range).filter(({ node }) => contains(range, node));
  }

  /** `self.fail("not reached")` is meant to be unreachable. */
  #unreachable(range: Range, detail: string): Flaw | undefined {
    const checks = this.#checksIn(range);
    if (checks.length > 0 && checks.every(({ isMarker }) => isMarker)) return undefined;
    return flawAt(range, 'unreachable-assertion', 'span', detail, this.#script);
  }

  #afterJump({ children, end }: Node): Flaw | undefined {
    const exits = (statement: Node): boolean =>
      /^(?:sys\.exit|os\._exit)$/.test(this.#script.called(expressionOf(statement)));
    const index = children.findIndex((statement) => JUMP.test(statement.type) || exits(statement));
    const [jump, next] = index < 0 ? [] : children.slice(index);
    if (!jump || !next || isSkip(jump, this.#script)) return undefined;
    const where = `${quoted(jump, this.#script)} on line ${this.#script.source.lineAt(jump.start)}`;
    return this.#unreachable({ start: next.start, end }, `nothing runs after ${where}`);
  }

  #neverEntered(block: Node): Flaw | undefined {
    const { type, children } = block.parent as Node;
    const head = children[type === 'for_statement' ? 1 : 0];
    if (!head || !/^(?:if|while|for)_statement$|^elif_clause$/.test(type) || !isLiteral(head)) return undefined;
    if (truthOf(unwrap(head), this.#script) !== false) return undefined;
    const detail = `${quoted(head, this.#script)} is always ${type === 'for_statement' ? 'empty' : 'false'}`;
    return this.#unreachable(block, detail);
  }

  #swallowed(statement: Node): Flaw | undefined {
    const script = this.#script;
    const body = statement.children[0] as Node;
    const handler = handlersOf(statement).find((each) => catches(caughtBy(each, script), 'AssertionError'));
    // With an `else`, or a way out of the body, what follows can tell that the body failed.
    if (!handler || childOfType(statement, 'else_clause') || this.#leavesTrace(statement)) return undefined;
    const skips = bodyOf(handler).some((each) => isSkip(expressionOf(each) ?? each, script));
    const isLast = statement.parent?.children.at(-1) === statement && statement.parent.parent === ownerOf(statement);
    if (!skips && !bodyOf(handler).every((each) => this.#doesNothing(each, isLast))) return undefined;
    const clause = quoted({ start: handler.start, end: childOfType(handler, 'block')?.start ?? handler.end }, script);
    const detail = `${clause.replace(/\s*:[^:]*`$/, '`')} ${skips ? 'turns a failure into a skip' : 'discards a failure'}`;
    return this.#swallowing(body, caughtBy(handler, script), detail);
  }

  /** The body jumps out, or sets something after a check that the code behind it reads. */
  #leavesTrace(statement: Node): boolean {
    const script = this.#script;
    const body = statement.children[0] as Node;
    if (ownNodes(body, ({ type }) => JUMP.test(type) && type !== 'raise_statement').length > 0) return true;
    const firstCheck = this.#checksIn(body)[0]?.node.start ?? body.start;
    const isReadLater = (node: Node): boolean => {
      const binding = node.type === 'identifier' && node.start >= firstCheck ? script.scopes.lookUp(node) : undefined;
      const isChanged =
        script.scopes.targets.has(node) || /^\.(?:append|add)\(/.test(script.source.text.slice(node.end, node.end + 8));
      return !!binding && isChanged && script.usesOf(binding).some((use) => !contains(statement, use));
    };
    return find(body, isReadLater) !== undefined;
  }

  #doesNothing(statement: Node, mayReturn: boolean): boolean {
    if (statement.type === 'return_statement') return mayReturn && this.#module.isInTest(statement);
    if (isFiller(statement) || statement.type === 'print_statement') return true;
    if (statement.type === 'continue_statement') return true;
    const call = expressionOf(statement);
    if (call?.type !== 'call') return false;
    const { qualified, binding, steps } = this.#script.calleeOf(call);
    return ONLY_TELLS.test(qualified) || /^_?log(?:ger)?$/i.test(steps.at(-2) ?? binding?.name ?? '');
  }

  #suppressed(statement: Node): Flaw | undefined {
    const script = this.#script;
    const manager = managersOf(statement).find((each) => script.called(each) === 'contextlib.suppress');
    const caught = argumentsOf(manager).map((each) => script.nameOf(each).last);
    const body = childOfType(statement, 'block');
    if (!body || !catches(caught, 'AssertionError')) return undefined;
    return this.#swallowing(body, caught, `${quoted(manager, script)} discards a failure`);
  }

  #swallowing(body: Node, caught: string[], detail: string): Flaw | undefined {
    const script = this.#script;
    const checks = this.#checksIn(body);
    // What `pytest.fail` and `pytest.raises` raise is no `Exception`, and what a `raise` raises may be no AssertionError.
    const escapes = ({ node, matcher }: Check): boolean =>
      script.called(node).startsWith('pytest.') ||
      (matcher === 'raise' && !catches(caught, node.children[0] ? script.calleeOf(node.children[0]).last : ''));
    if (!caught.includes('BaseException') && checks.some(escapes)) return undefined;
    // Without a check of its own, this is clean-up or a probe, unless it is all that the test does.
    const test = ownerOf(body);
    const isWholeTest = this.#module.isTest(test) && bodyOf(test).filter((each) => !isFiller(each)).length === 1;
    if (checks.length === 0 && !isWholeTest && !this.#callsHelper(body)) return undefined;
    return flawAt(body, 'swallowed-failure', 'span', detail, script);
  }

  #callsHelper(body: Node): boolean {
    const isHelper = (node: Node): boolean => {
      if (node.type !== 'call' || this.#script.called(node).startsWith('subprocess.')) return false;
      return /(?:^|_)(?:assert|check|verify)/.test(this.#script.calleeOf(node).last);
    };
    return find(body, isHelper) !== undefined;
  }

  /** `try: act()` with the test's only checks in the `except`, so that it passes when nothing is raised. */
  #onlyOnError(statement: Node): Flaw | undefined {
    const script = this.#script;
    const handlers = handlersOf(statement);
    const [first] = handlers;
    if (!first || !this.#module.isInTest(statement) || childOfType(statement, 'else_clause')) return undefined;
    const range = { start: first.start, end: (handlers.at(-1) as Node).end };
    const test = ownerOf(statement) as Node;
    const checks = this.#checksIn(test);
    // A handler that rules one error out, or carries on after it, tolerates the error and does not demand it.
    const demandsError = ({ node, isMarker, claims, negated }: Check): boolean =>
      contains(range, node) &&
      !isMarker &&
      !negated &&
      !claims.some((claim) => claim.negated && claim.operator !== 'none');
    const carriesOn = (node: Node): boolean => /^(?:break|continue)_/.test(node.type) || isSkip(node, script);
    if (checks.length === 0 || !checks.every(demandsError) || handlers.some((each) => find(each, carriesOn)))
      return undefined;
    const body = statement.children[0] as Node;
    const mustRaise = (node: Node): boolean =>
      node.type === 'raise_statement' || (node.type === 'binary_operator' && /\/\s*0$/.test(script.text(node)));
    const isFallback = handlers.some((each) => caughtBy(each, script).includes('AssertionError'));
    if (isFallback || find(body, mustRaise) || this.#callsHelper(body)) return undefined;
    const detail = `the test asserts only in \`except\`, and passes when ${quoted(body.children.at(-1), script)} raises nothing`;
    return flawAt(range, 'unreachable-assertion', 'span', detail, script);
  }
}
