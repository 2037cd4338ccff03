/** What the detectors of flaws share. */
import type { Flaw, FlawRule } from '../../facts.js';
import { ancestor, contains, type Node, type Range } from '../../tree.js';
import type { Script } from '../script.js';
import { managersOf } from '../syntax.js';

const WATCHES = /rais|warn|assert|expect|check|suppress|catch|error|exc|fail|throw|deprecat/i;

export function flawAt(range: Range, rule: FlawRule, disables: Flaw['disables'], detail: string, script: Script): Flaw {
  return { ...script.source.span(range), rule, disables, detail };
}

export function quoted(range: Range | undefined, script: Script): string {
  return `\`${script.source.quote(range)}\``;
}

/** Inside a `with` that waits for an error or a warning, where evaluating an expression is the point. */
export function expectsError(node: Node, script: Script): boolean {
  const watches = (manager: Node): boolean =>
    !contains(manager, node) && (manager.type !== 'call' || WATCHES.test(script.calleeOf(manager).last));
  return ancestor(node, (above) => above.type === 'with_statement' && managersOf(above).some(watches)) !== undefined;
}
