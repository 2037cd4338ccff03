/** Statements that were meant to check something and do not. */
import type { Flaw } from '../../../shared/facts.js';
import { flawAt, quoted } from '../../flaws/flaw.js';
import { ancestor, type Node } from '../../parse/tree.js';
import type { Script } from '../script.js';
import { expressionOf, isFunction, isSameExpression, operatorOf, ownerOf, unwrap } from '../syntax.js';
import type { TestModule } from '../test-module.js';
import { isCoroutine, whyInvented } from './dead-checks.js';
import { expectsError } from './expects-error.js';

export function findDropped(module: TestModule): Flaw[] {
  const { script } = module;
  const isPlain = (statement: Node): boolean =>
    module.isInTest(statement) &&
    !expectsError(statement, script) &&
    ancestor(statement, (above) => above.type === 'try_statement' || isFunction(above))?.type !== 'try_statement';
  return [
    ...script.nodes('expression_statement').flatMap((statement) => {
      const flaw = droppedBy(statement, module);
      return flaw && isPlain(statement) ? flaw : [];
    }),
    ...script.nodes('return_statement').flatMap((statement) => returnedBy(statement, module) ?? []),
  ];
}

function droppedBy(statement: Node, module: TestModule): Flaw | undefined {
  const { script } = module;
  const node = expressionOf(statement);
  if (!node) return undefined;
  if (isCoroutine(node, module)) {
    return flawAt(node, 'unawaited-assertion', 'span', `${quoted(node, script)} is never awaited`, script);
  }
  const compares =
    node.type === 'comparison_operator' &&
    !triesOperator(node, script) &&
    `${quoted(node, script)} is computed and dropped`;
  const detail = compares || whyInvented(node, module);
  return detail ? flawAt(node, 'incomplete-assertion', 'nothing', detail, script) : undefined;
}

/** `a == a` and `a < b` are written for what the operator does on the way. */
function triesOperator(comparison: Node, script: Script): boolean {
  const [left, right] = comparison.children as [Node, Node];
  const ordersVariables =
    left.type === 'identifier' && right.type === 'identifier' && /[<>]/.test(operatorOf(comparison, script.source));
  return ordersVariables || isSameExpression(left, right, script.source);
}

/** The runner ignores what a test returns, though a caller or a decorator may not. */
function returnedBy(statement: Node, module: TestModule): Flaw | undefined {
  const { script, marks } = module;
  const value = statement.children[0] && unwrap(statement.children[0]);
  const test = ownerOf(statement);
  if (value?.type !== 'comparison_operator' || !test || !module.isTest(test) || script.isUsed(test)) return undefined;
  if (marks.on(test).some(({ node }) => !/^(?:pytest|unittest)\./.test(script.calleeOf(node).qualified)))
    return undefined;
  return flawAt(
    statement,
    'incomplete-assertion',
    'nothing',
    `${quoted(value, script)} is returned, not asserted`,
    script,
  );
}
