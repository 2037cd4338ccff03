import type { Node } from '../parse/tree.js';
import { isName, type Script } from './file.js';
import { argumentsOf, initialiserOf, isFunction, operatorOf, unwrap, wrapped } from './syntax.js';

const BRANCHES = new Set(['if_statement', 'switch_statement', 'ternary_expression', 'while_statement', 'do_statement']);
const GROWS = new Set(['push', 'unshift', 'splice', 'add', 'set', 'pop', 'shift']);

/**
 * How often a registering call runs each time that the block around it does; null when that takes a run to know.
 * `isBody` tells the callbacks of blocks from other functions.
 */
export function casesOf(call: Node, tables: Node[], script: Script, isBody: (fn: Node) => boolean): number | null {
  const factors = tables.map((table) => rowsOf(table, script));
  for (let node = call.parent; node && !isBody(node); node = node.parent) {
    if (BRANCHES.has(node.type)) return null;
    if (node.type === 'for_in_statement') factors.push(sizeOf(node.children[1], script));
    else if (node.type === 'for_statement') factors.push(turnsOf(node, script));
    else if (isFunction(node)) factors.push(sizeOf(listLoopedBy(node, script), script));
  }
  return factors.reduce((product, factor) => (product === null || factor === null ? null : product * factor), 1);
}

function rowsOf(table: Node, script: Script): number | null {
  if (table.type !== 'template_string') return sizeOf(table, script);
  const columns = script.source.text.slice(table.start, table.children[0]?.start ?? table.end).split('|').length;
  return Math.floor(table.children.length / columns);
}

/** The entries of an array, object or set that is written out in the file. */
function sizeOf(expression: Node | undefined, script: Script, depth = 0): number | null {
  if (!expression || depth > 8 || isChanged(unwrap(expression), script)) return null;
  const node = script.valueOf(expression);
  if (node.type === 'array' || node.type === 'object') {
    const sizes = node.children.map((item) =>
      item.type === 'spread_element' ? sizeOf(item.children[0], script, depth + 1) : 1,
    );
    return sizes.reduce((sum, size) => (sum === null || size === null ? null : sum + size), 0);
  }
  const callee = node.type === 'call_expression' || node.type === 'new_expression' ? node.children[0] : undefined;
  if (/^(?:Object\.(?:keys|values|entries|freeze)|Set|Map)$/.test(script.text(callee))) {
    return sizeOf(argumentsOf(node)[0], script, depth + 1);
  }
  const keepsSize =
    callee?.type === 'member_expression' && /^(?:map|entries)$/.test(script.text(callee.children.at(-1)));
  return keepsSize ? sizeOf(callee.children[0], script, depth + 1) : null;
}

function isChanged(node: Node, script: Script): boolean {
  const binding = isName(node) ? script.scopes.lookUp(node) : undefined;
  if (!binding) return false;
  const isIt = (target: Node | undefined): boolean =>
    target !== undefined && isName(target) && script.scopes.lookUp(target) === binding;
  return (
    script.calls.some(({ name, node: call }) => GROWS.has(name) && isIt(call.children[0]?.children[0])) ||
    script.nodes('assignment_expression').some(({ children }) => isIt(children[0]?.children[0]))
  );
}

/** `for (let i = 0; i < 3; i++)`. */
function turnsOf({ children: [start, condition, step] }: Node, script: Script): number | null {
  const declarator = start?.children[0];
  const from = script.numberOf(declarator && initialiserOf(declarator));
  const limit = condition?.type === 'binary_expression' ? condition.children[1] : undefined;
  const to = script.text(limit).endsWith('.length') ? sizeOf(limit?.children[0], script) : script.numberOf(limit);
  const operator = condition && operatorOf(condition, script.source);
  if (from === undefined || to === undefined || to === null || !script.text(step).includes('++')) return null;
  if (operator !== '<' && operator !== '<=') return null;
  return Math.max(0, to - from + (operator === '<=' ? 1 : 0));
}

/** The list for whose entries a function runs, when it is given to `forEach` or `map`. */
export function listLoopedBy(fn: Node, script: Script): Node | undefined {
  const list = wrapped(fn).parent;
  const callee = list?.type === 'arguments' ? list.parent?.children[0] : undefined;
  const loops = callee?.type === 'member_expression' && /^(?:forEach|map)$/.test(script.text(callee.children.at(-1)));
  return loops ? callee.children[0] : undefined;
}
