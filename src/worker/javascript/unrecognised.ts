/** What looks like a test although no known function registers it. */
import type { Assertion, Block, Unrecognised } from '../../shared/facts.js';
import { touching } from '../../shared/ranges.js';
import { ancestor, type Node } from '../parse/tree.js';
import { listLoopedBy } from './cases.js';
import type { Call, Script } from './file.js';
import { isFunction, keyOf, parametersOf, stringOf, unwrap, wrapped } from './syntax.js';

/** `itSlow`, `test_db`, `integrationTest`, `Scenario`. */
const TEST_NAME =
  /^[xf]?(?:it|test|spec|specify|should|[sS]cenario|example|fact|story|cases?|check|property|prop)(?:$|[A-Z_\d]|if$)|[a-z](?:It|Test|Spec|Scenario|Case)$|_(?:it|test)$/;
/** Functions that take a name and a callback to set something up, and the steps of a test. */
const NO_TEST =
  /^(?:on(?:ce)?|(?:on|add|register|define|mock|set|use|handle|watch|listen|read|write|before|after|bench|require)(?:$|[A-Z_]\w*)|step|extend|macro|task|def|given|when|then|Given|When|Then|And|But|Before\w*|After\w*|subject|inject|perf|glob|exec)$/;
const TITLE = /^(?:string|template_string|binary_expression)$/;

export function hasTestName(name: string): boolean {
  return TEST_NAME.test(name);
}

/**
 * How much a call that stands among tests looks like one, given that it has a title and a callback. `isSuiteBody`
 * tells the callbacks in which tests are registered.
 */
export function resemblance(call: Call, script: Script, isSuiteBody: (fn: Node) => boolean): Resemblance {
  const { node, callee, name, args } = call;
  const [first] = args;
  const callback = args
    .slice(1)
    .map((arg) => script.functionOf(arg))
    .find(Boolean);
  const user = wrapped(node).parent;
  if (!first || !callback || !user || (user.type !== 'expression_statement' && !isFunction(user))) return undefined;
  if (!TITLE.test(script.valueOf(first).type) && !/title|name|desc/i.test(script.text(first))) return undefined;
  if (NO_TEST.test(name) || /^err(?:or)?$/.test(script.text(parametersOf(callback)[0]))) return undefined;

  const isNamed = hasTestName(name) || /^(?:it|test)$/.test(callee.written);
  if (isNamed) return 'name';
  // A method, such as a server's `get`, and a function in a helper are likelier to set something up.
  const isMethod = node.children[0]?.type === 'member_expression' && !/^(?:only|skip|concurrent)$/.test(name);
  const helper = ancestor(node, (fn) => isFunction(fn) && !isSuiteBody(fn) && !listLoopedBy(fn, script));
  if (isMethod || helper || /^['"`][./]/.test(script.text(first))) return undefined;
  return /\S\s+\S/.test(script.stringOf(first) ?? script.text(first)) ? 'title' : 'shape';
}

export type Resemblance = NonNullable<Block['via']>['resembles'];

/** In a file that registers nothing: tests that are methods, as mocha's `exports` interface, nodeunit and testdeck have. */
export function findUnregisteredTests(script: Script, assertions: Assertion[]): Unrecognised[] {
  const { source } = script;
  const found = (node: Node, what: string): Unrecognised => ({ line: source.lineAt(node.start), what });
  const decorated = script.nodes('decorator').filter((node) => /^@(?:test|it)(?:case)?\b/i.test(script.text(node)));
  const members = [
    ...[...script.nodes('pair'), ...script.nodes('method_definition')].map((node) => ({
      node,
      key: keyOf(node, source),
    })),
    ...script.nodes('assignment_expression').map((node) => {
      const key = /^(?:module\.)?exports\b/.test(script.text(node)) ? node.children[0]?.children.at(-1) : undefined;
      return { node, key: stringOf(key, source) ?? script.text(key) };
    }),
  ];
  const methods = members.filter(({ node, key }) => {
    const fn = node.type === 'method_definition' ? node : unwrap(node.children.at(-1) ?? node);
    if (!/^test[A-Z_]|\S \S/.test(key) || !isFunction(fn)) return false;
    const asserts = touching(assertions, fn).some(({ kind }) => kind !== 'implicit');
    return asserts || /\btest\.(?:done|expect)\(|\.(?:assert|verify|expect)\.\w|^\D*\(browser\b/.test(script.text(fn));
  });
  return [
    ...decorated.map((node) => found(node, `\`${source.quote(node)}\``)),
    ...methods.map(({ node, key }) => found(node, `the method \`${key.replace(/\s+/g, ' ')}\``)),
  ].sort((a, b) => a.line - b.line);
}
