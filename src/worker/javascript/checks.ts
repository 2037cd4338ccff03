import type { Node } from '../parse/tree.js';
import { CHAIN_WORDS, type Meaning, meaningOf } from './dialects.js';
import type { Call, Script } from './file.js';
import { ASSERT_MODULE, EXPECT_MODULE, PLAN_MODULE, runnerOf } from './libraries.js';
import { CONTEXT_NAME, type TestRegistry } from './registrar.js';
import type { Binding } from './scope.js';
import { argumentsOf, callOf, memberOf } from './syntax.js';

/** An assertion in any dialect, taken apart. */
export interface AssertionCall {
  /** The whole chain. */
  node: Node;
  style: 'expect' | 'should' | 'assert' | 'request';
  /** Empty when the chain stops short of one. */
  matcher: string;
  /** False for chai's getters, and for a matcher that is only named. */
  called: boolean;
  meaning: Meaning;
  negated: boolean;
  /** The chain's other words, such as `rejects` and `deep`. */
  words: string[];
  subject: Node | undefined;
  /** What follows the subject, the expected value first. */
  operands: Node[];
}

const TYPE_CHECKS =
  /^(?:expectTypeOf|assertType|expectType|expectNotType|expectAssignable|expectNotAssignable|expectError|expectNever)$/;
const EXPECT = /(?:^|\.)expect(?:Async)?(?:\.(?:soft|poll|element|(?:configure|extend)\.\(\)))*$/;
const PHRASE = /^(?:not )?(?:to|was|when) \w/;
const PROMISE_METHODS = new Set(['then', 'catch', 'finally']);

export function findChecks(script: Script, registry: TestRegistry): AssertionCall[] {
  const called = script.calls.map((call) => expectCheck(call, script) ?? assertCheck(call, script, registry));
  const should = script.nodes('member_expression').map((member) => shouldCheck(member, script));
  return [...called, ...should].filter((check) => check !== undefined);
}

function expectCheck(call: Call, script: Script): AssertionCall | undefined {
  const { node, callee, name, args } = call;
  const direct = callee.calls.length === 0;
  if (direct && TYPE_CHECKS.test(name) && callee.from !== 'local') {
    const chain = chainAfter(node, script);
    return {
      style: 'expect',
      subject: args[0],
      ...chain,
      matcher: chain.matcher || name,
      called: true,
      meaning: 'type',
    };
  }
  const isMethod = node.children[0]?.type === 'member_expression';
  const named = isMethod
    ? callee.written === 'expect' && /^(?:soft|poll|element)$/.test(name)
    : callee.written === 'expect' && node.children[0]?.type === 'identifier';
  const isExpect = named || EXPECT.test(call.chain) || (callee.path.length === 0 && EXPECT_MODULE.test(callee.module));
  if (!isExpect) return undefined;

  const chain = chainAfter(node, script);
  const phrased = chain.matcher === '' && phrasedCheck(call, script);
  if (phrased) return phrased;
  const continues = /^(?:to[A-Z]|to$|not$|resolves$|rejects$)/.test(script.text(memberOf(node)?.children.at(-1)));
  if (!isMethod || name !== 'expect' || continues) return { style: 'expect', subject: args[0], ...chain };
  // supertest and its kin: `.expect(200)`, `.expect('Content-Type', /json/)`, `.expect(checkResponse)`.
  const operands = args.filter((arg) => !script.functionOf(arg) && !/^(?:done|cb)$/.test(script.text(arg)));
  const meaning = operands.length === 0 ? 'other' : operands.at(-1)?.type === 'regex' ? 'partial' : 'equal';
  const link = { ...node, start: node.children[0]?.children.at(-1)?.start ?? node.start };
  return {
    node: link,
    style: 'request',
    matcher: '.expect',
    called: true,
    meaning,
    negated: false,
    words: [],
    subject: undefined,
    operands: operands.slice(-1),
  };
}

/** Unexpected names its matcher in a phrase: `expect(total, 'not to be', 0)`. In chai and Vitest that is a message. */
function phrasedCheck({ node, callee, args }: Call, script: Script): AssertionCall | undefined {
  const [subject, phrase, ...operands] = args;
  const matcher = script.stringOf(phrase) ?? '';
  const takesMessage = runnerOf(callee.module) !== undefined || callee.module === 'chai';
  if (takesMessage || !PHRASE.test(matcher)) return undefined;
  const words = matcher.split(' ');
  const plain = words.filter((word) => !/^(?:not|to|was)$/.test(word)).join('');
  const { meaning = 'other' } = meaningOf(plain) ?? {};
  const negated = words.includes('not');
  return { node, style: 'expect', matcher, called: true, meaning, negated, words: [], subject, operands };
}

function shouldCheck(member: Node, script: Script): AssertionCall | undefined {
  const [subject, property] = member.children;
  const word = script.text(property);
  if (word !== 'should' && (word !== 'must' || !isMustChain(member, script))) return undefined;
  const call = callOf(member);
  if (!call) {
    const chain = memberOf(member) && chainAfter(member, script);
    return chain && (chain.words.length > 0 || meaningOf(chain.matcher))
      ? { style: 'should', subject, ...chain }
      : undefined;
  }
  // Cypress: `.should('not.have.text', 'a')`. Without arguments it is chai's set-up call.
  const [chainer, ...operands] = argumentsOf(call);
  const words = script.stringOf(chainer)?.split('.') ?? [];
  return (
    chainer && { style: 'should', subject, node: call, operands, called: true, ...read(words.pop() ?? 'should', words) }
  );
}

/** Must.js writes `total.must.equal(1)`. A search query has a `must` too, with no matcher called on it. */
function isMustChain(member: Node, script: Script): boolean {
  const { matcher, called, words } = chainAfter(member, script);
  return called && (words.length > 0 || /^(?:equal|eql|be|include|throw|exist)$/.test(matcher));
}

/** Follows `.not.to.equal(1)` from `start`. Of several matchers in one chain, the last speaks for it. */
function chainAfter(start: Node, script: Script): Omit<AssertionCall, 'style' | 'subject'> {
  const words: string[] = [];
  let [node, matcher, operands, called] = [start, '', [] as Node[], false];
  for (let member = memberOf(node); member; member = memberOf(node)) {
    const word = script.text(member.children.at(-1));
    if (PROMISE_METHODS.has(word)) break;
    const call = callOf(member);
    node = call ?? member;
    if (CHAIN_WORDS.has(word) && (!call || word === 'withContext')) words.push(word);
    else [matcher, operands, called] = [word, call ? argumentsOf(call) : [], call !== undefined];
  }
  const { meaning, negated } = read(matcher, words);
  return { node, operands, called, matcher, words, meaning, negated };
}

function read(matcher: string, words: string[]): Pick<AssertionCall, 'matcher' | 'words' | 'meaning' | 'negated'> {
  const { meaning = 'other', negated = false } = meaningOf(matcher) ?? {};
  return { matcher, words, meaning, negated: negated !== words.includes('not') };
}

/** `assert.equal(a, b)`, `equal(a, b)` from an assert module, and `t.is(a, b)`. */
function assertCheck(
  { node, callee, name, args }: Call,
  script: Script,
  registry: TestRegistry,
): AssertionCall | undefined {
  const { from, module, binding, written, calls } = callee;
  const isPlan = PLAN_MODULE.test(module) && calls.length === 1;
  if (calls.length > 0 && !isPlan && !/^(?:should|getAssert)$/.test(callee.path[0] ?? '')) return undefined;
  const path = callee.path.slice(isPlan ? callee.path.indexOf('()') + 1 : 0).filter((step) => step !== 'strict');

  const bare = path.length === 0 || (path.at(-1) === 'assert' && (from !== 'global' || path.length === 1));
  const isOwn = from === 'local' && binding?.values.some((value) => value.node.type !== 'object');
  const isAssert =
    (from === 'import' && ASSERT_MODULE.test(module)) ||
    (path.slice(-2).includes('assert') && path[0] !== 'console') ||
    (written === 'assert' && !isOwn && path.length <= 1) ||
    (written === 'should' && path.length > 0);
  const isContext =
    binding?.kind === 'parameter' ? isTestContext(binding, script, registry) : runnerOf(module) === 'tap';
  const matcher = bare ? 'assert' : name;
  // A project's own `assert(a, b)` may compare the two; with a message or alone, it checks truth.
  const compares = bare && callee.specifier.startsWith('.') && args[1] && !/string$/.test(args[1].type);
  const found = compares ? undefined : meaningOf(matcher);
  if (!isAssert && !((isContext || isPlan) && path.length === 1 && found)) return undefined;
  if (/^(?:AssertionError|CallTracker|plan|expect|async|timeout)$/.test(matcher)) return undefined;

  const { meaning = 'other', negated = false } = found ?? {};
  const spelled = bare ? 'assert' : script.text(node.children[0]).replace(/\s+/g, '');
  const shown = isAssert || spelled.includes('.') ? spelled : `t.${name}`;
  return {
    node,
    style: 'assert',
    matcher: shown,
    called: true,
    meaning,
    negated,
    words: path,
    subject: args[0],
    operands: args.slice(1),
  };
}

/** The first parameter of a test's callback, whole or destructured, or of the one that ava's `t.try` takes. */
function isTestContext({ index, scope, path, name }: Binding, script: Script, registry: TestRegistry): boolean {
  if (path.length > 0) return index === 0 && registry.testBodies.has(scope);
  const isAttempt = script.text(scope.parent?.parent?.children[0]?.children.at(-1)) === 'try';
  return CONTEXT_NAME.test(name) || (index === 0 && (registry.testBodies.has(scope) || isAttempt));
}
