import { contains } from '../../../shared/ranges.js';
import { ancestor, type Node } from '../../parse/tree.js';
import type { Script } from '../script.js';
import { managersOf } from '../syntax.js';

const WATCHES = /rais|warn|assert|expect|check|suppress|catch|error|exc|fail|throw|deprecat/i;

/** Inside a `with` that waits for an error or a warning, where evaluating an expression is the point. */
export function expectsError(node: Node, script: Script): boolean {
  const watches = (manager: Node): boolean =>
    !contains(manager, node) && (manager.type !== 'call' || WATCHES.test(script.calleeOf(manager).last));
  return ancestor(node, (above) => above.type === 'with_statement' && managersOf(above).some(watches)) !== undefined;
}
