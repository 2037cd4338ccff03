import { contains, type Node } from '../tree.js';
import type { Script } from './script.js';
import { isFunction, unwrap } from './syntax.js';

export function handlersOf(statement: Node): Node[] {
  return statement.children.filter(({ type }) => type === 'except_clause');
}

/** The last names of the classes that an `except` clause catches. */
export function caughtBy(handler: Node, script: Script): string[] {
  const [first] = handler.children;
  if (!first || first.type === 'block') return ['BaseException'];
  const caught = script.valueOf(first.type === 'as_pattern' ? (first.children[0] as Node) : first);
  return (caught.type === 'tuple' ? caught.children : [caught]).map((each) => script.nameOf(unwrap(each)).last);
}

export function catches(caught: string[], error: string): boolean {
  return caught.some((name) => name === error || name === 'Exception' || name === 'BaseException');
}

/** The handler of the same function that takes an error of this class from `node`. */
export function catcherOf(node: Node, error: string, script: Script): Node | undefined {
  for (let above = node.parent; above && !isFunction(above); above = above.parent) {
    if (above.type !== 'try_statement' || !contains(above.children[0] as Node, node)) continue;
    const handler = handlersOf(above).find((each) => catches(caughtBy(each, script), error));
    if (handler) return handler;
  }
  return undefined;
}
