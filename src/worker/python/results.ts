/** What the calls of Python's libraries give back, and when they run a callback. */
import type { Deferral } from '../flaws/context.js';
import { find, type Node, unwrap } from '../parse/tree.js';
import type { Script } from './file.js';
import { argumentsOf, expressionOf, isFunction, ownerOf } from './syntax.js';

const NEVER_NONE =
  /^(?:str|repr|int|float|bool|len|list|dict|set|tuple|sorted|type|isinstance|hasattr|any|all|re\.(?:findall|finditer|split)|json\.dumps|glob\.glob|os\.listdir|os\.path\.\w+)$/;
const QUERY =
  /\.objects\.(?:filter|exclude|all|values\w*)$|\.(?:find_all|find_elements|query_selector_all|locator|get_by_(?:role|text|label|test_id))$/;

/** Why an expression is never None. */
export function whyNotNone(value: Node, script: Script): string | undefined {
  if (value.type.endsWith('_comprehension')) return 'a comprehension gives a collection, even an empty one';
  if (value.type !== 'call') return undefined;
  const { qualified, last } = script.calleeOf(value);
  if (NEVER_NONE.test(qualified) && script.scopes.wildcards.length === 0) return `\`${last}\` never returns None`;
  const isQuery = QUERY.test(script.text(value.children[0]));
  const isOfLibrary = /\.objects\./.test(script.text(value)) || script.source.mentions(/bs4|selenium|playwright/);
  return isQuery && isOfLibrary ? `\`${last}\` returns an object, even when nothing matches` : undefined;
}

/** Only its name says that a callee is a class, and `__new__` may give anything. */
export function whyLikelyPresent(subject: Node, isNullCheck: boolean, script: Script): string | undefined {
  const value = script.valueOf(subject);
  const name = value.type === 'call' && ownerOf(value) === ownerOf(subject) ? script.calleeOf(value).last : '';
  return isNullCheck && /^[A-Z][a-z]\w*$/.test(name) ? `a new \`${name}\` is never None` : undefined;
}

/** The callbacks that a statement of a test hands on and then leaves to themselves. */
export function deferralsOf(statement: Node, test: Node, script: Script): Deferral[] {
  const expression = expressionOf(statement);
  if (expression?.type === 'generator_expression') return [{ callback: expression, by: 'for', fate: 'never-called' }];
  const defer = (given: Node | undefined, by: string, fate: Deferral['fate']): Deferral[] => {
    const callback = given && callbackOf(given, test, script);
    return callback ? [{ callback, by, fate }] : [];
  };
  if (expression?.type === 'call') {
    const { qualified, last } = script.calleeOf(expression);
    const [first, second] = argumentsOf(expression);
    if (qualified === 'map' || qualified === 'filter') return defer(first, qualified, 'never-called');
    if (/^asyncio\.(?:create_task|ensure_future)$/.test(qualified) && first?.type === 'call') {
      return defer(first.children[0], last, 'runs-later');
    }
    if (/^call_(?:soon|later)$/.test(last) && /loop/.test(script.text(expression.children[0]))) {
      return defer(last === 'call_soon' ? first : second, last, 'runs-later');
    }
  }
  const { source } = script;
  // pytest can be told to fail a test whose thread dies.
  if (!source.mentions(/Thread|Timer|Executor/) || source.mentions(/excepthook|UnhandledThreadException/)) return [];
  const isDroppedJob = (call: Node) =>
    call.parent?.type === 'expression_statement' &&
    script.calleeOf(call).last === 'submit' &&
    script.calleeOf(call).binding?.writes.some(({ node }) => /^concurrent\.futures\./.test(script.called(node)));
  const start = find(
    statement,
    (node) => node.type === 'call' && (/^threading\.(?:Thread|Timer)$/.test(script.called(node)) || isDroppedJob(node)),
  );
  if (!start) return [];
  const { last } = script.calleeOf(start);
  const given = script.argument(start, last === 'submit' ? 0 : 1, last === 'Timer' ? 'function' : 'target');
  return defer(given, last, 'failure-dropped').filter(
    ({ callback }) => !find(callback, ({ type }) => type === 'try_statement'),
  );
}

/** A lambda, or a function of the test's own that is used nowhere else. */
function callbackOf(given: Node, test: Node, script: Script): Node | undefined {
  const node = unwrap(given);
  const value = script.valueOf(node);
  if (!isFunction(value) || ownerOf(value) !== test || value.parent?.type === 'decorated_definition') return undefined;
  const binding = node.type === 'identifier' ? script.scopes.lookUp(node) : undefined;
  return !binding || script.usesOf(binding).length === 1 ? value : undefined;
}
