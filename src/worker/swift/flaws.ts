import type { Assertion, Block, Flaw } from '../../shared/facts.js';
import { contains, touching } from '../../shared/ranges.js';
import { flawAt } from '../flaws/flaw.js';
import { isVariable } from './declarations.js';
import type { Examples } from './examples.js';
import type { SwiftFile } from './file.js';
import { isLabel, type Statement } from './statements.js';
import { flatten, type Node, spanOf, spelling } from './syntax.js';

const OPENS_STATEMENT = /^(?:if|guard|for|while|repeat|switch|do|defer|let|var|return|throw)$/;

/** The stretches of test code whose assertions no passing run evaluates. */
export function findFlaws(file: SwiftFile, examples: Examples, blocks: Block[], assertions: Assertion[]): Flaw[] {
  const inStatements = file.statements.flatMap(
    (statement) =>
      afterReturn(statement, file) ?? falseBranch(statement) ?? onlyInCatch(statement, file, blocks, assertions) ?? [],
  );
  const emptyTables = blocks.filter(({ cases, skipped }) => cases === 0 && !skipped);
  const starts = new Set(examples.all.map(({ start }) => start));
  const emptyGroups = examples.all.filter(
    ({ kind, call, body, skipped }) =>
      kind === 'suite' && !skipped && !call.name.endsWith('BehavesLike') && body?.children.length === 0,
  );
  return [
    ...inStatements,
    ...emptyTables.map((test): Flaw => {
      const detail = starts.has(test.start) ? 'the loop around it has no turns' : 'its `arguments:` are empty';
      return { ...spanOf([test]), rule: 'never-runs', detail, disables: 'test' };
    }),
    ...emptyGroups.map((group) => flawAt(group, 'never-runs', 'nothing', `\`${group.call.name}\` holds no test`, file)),
  ];
}

function unreachable(nodes: Node[], detail: string): Flaw | undefined {
  return nodes.length > 0 ? { ...spanOf(nodes), rule: 'unreachable-assertion', detail, disables: 'span' } : undefined;
}

function afterReturn(statement: Statement, file: SwiftFile): Flaw | undefined {
  const { keyword, nodes, block, line } = statement;
  if (keyword !== 'return') return undefined;
  const statements = file.statementsIn(block);
  const later = statements.slice(statements.indexOf(statement) + 1);
  // Another case or build takes over, and a local function can be called from above.
  const end = later.findIndex((each) => {
    const declaration = file.declarationAt(each);
    return isLabel(each.nodes) || each.nodes[0]?.kind === 'directive' || (declaration && !isVariable(declaration));
  });
  const dead = end < 0 ? later : later.slice(0, end);
  // An expression on the line below a bare `return` is its value, and does run.
  const takesNext = nodes.length === 1 && nodes[0]?.next?.text !== ';' && !OPENS_STATEMENT.test(dead[0]?.keyword ?? '');
  return unreachable(
    dead.slice(Number(takesNext)).flatMap((each) => each.nodes),
    `it comes after the \`return\` on line ${line}`,
  );
}

function falseBranch({ keyword, nodes, line }: Statement): Flaw | undefined {
  if (!/^(?:if|while)$/.test(keyword) || nodes[2]?.text !== '{') return undefined;
  const condition = spelling(nodes.slice(1, 2)).replace(/[()]/g, '');
  const dead = condition === 'false' ? nodes.slice(2, 3) : condition === 'true' ? nodes.slice(4) : [];
  return unreachable(dead, `\`${keyword} ${condition}\` on line ${line} never takes its branch`);
}

/**
 * A test that examines an error in `catch`, and passes just as well when nothing is thrown. A `catch` that fails
 * outright, or that asserts there is no error, says that nothing should be thrown.
 */
function onlyInCatch(
  statement: Statement,
  file: SwiftFile,
  blocks: Block[],
  assertions: Assertion[],
): Flaw | undefined {
  const { keyword, nodes, line } = statement;
  if (keyword !== 'do' || nodes[2]?.text !== 'catch') return undefined;
  const test = touching(blocks, statement).findLast((block) => block.kind === 'test' && contains(block, statement));
  const isLast = file.statementsIn(statement.block).at(-1) === statement && statement.block.end === test?.end;
  if (!test || !isLast) return undefined;

  const handlers = spanOf(nodes.slice(2));
  const own = touching(assertions, test).filter((assertion) => contains(test, assertion));
  const examinesError = ({ kind, negated, weak, expected }: Assertion) =>
    weak || (!negated && (expected !== undefined || kind === 'partial'));
  if (own.length === 0 || !own.every((assertion) => contains(handlers, assertion) && examinesError(assertion)))
    return undefined;
  // Anything after the call that should throw may be a helper that fails the test.
  const tried = file.statementsIn(nodes[1]);
  if (!flatten(tried.at(-1)?.nodes ?? []).some(({ text }) => text === 'try')) return undefined;
  return unreachable(
    nodes.slice(2),
    `it is only in the \`catch\`, and nothing fails when the \`do\` on line ${line} does not throw`,
  );
}
