/** Assertions that share a block with the code that is expected to throw. */
import type { Flaw } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { Check } from '../analysis/checks.js';
import type { View } from '../analysis/view.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { checksIn, type FlawContext, flawAt } from './context.js';

/** `caught` is the variable that holds the error once the block is over. */
type Block = { body: Node; caught?: Node };

const EXPECTS_ERROR = /raises|throw|reject|#expect|#require/i;
const OF_ASSERTIONS = /Assert\w*(?:Error|Exception)|failureException|XunitException|\bFailed\b/;
/** Errors that merely reading a value can raise. */
const OF_READS = /AttributeError|KeyError|IndexError|NullReference|ObjectDisposed|InvalidOperation/;
const ONLY_READS = /^(?:len|str|repr|isinstance|type)$/;
const ANY_ERROR =
  /\((?:Base)?Exception\)$|\.(?:toThrow(?:Error)?|throw)\((?:Error)?\)$|^Assert\.ThrowsAny\w*<Exception>/;

export function findAfterExpectedError(context: FlawContext): Flaw[] {
  const { view, checks } = context;
  return checks.flatMap((expectation) => {
    const { kind, negated, matcher } = expectation.assertion;
    const block = kind === 'error' && !negated && EXPECTS_ERROR.test(matcher) && blockOf(expectation, view);
    const steps = (block && view.as('block', block.body)?.steps) || [];
    if (!block || steps.length < 2) return [];
    const header = view.text(expectation.node).replace(view.text(block.body), '');
    if (OF_ASSERTIONS.test(header)) return [];
    const checkAt = (step: Node) => checksIn(step, context).find(({ node }) => node.start === step.start);
    const first = steps.findLastIndex((step) => !checkAt(step)) + 1;
    const [before, last] = [steps[first - 1], checkAt(steps.at(-1) as Node)];
    if (!before || !last) return [];
    if (last.isMarker) return acceptsOwnFailure(expectation, last, block, header, context);

    const isAfterCall = view.as('statement', before) !== undefined && !view.as('assign', before.children[0]);
    const mayRead = isAfterCall && !OF_READS.test(header);
    const dead = steps.slice(first).findIndex((step) => cannotRaise(checkAt(step) as Check, block, mayRead, view));
    // An assertion that may be the raising line itself is left alone, and so is all before it.
    const rest = dead < 0 ? [] : steps.slice(first + dead);
    if (
      !rest.every((step) => readsError(step, block, view) || cannotRaise(checkAt(step) as Check, block, mayRead, view))
    ) {
      if (!rest[0] || !readsError(rest[0], block, view)) return [];
    }
    const detail = `an assertion stands after the line that must throw for \`${matcher}\` on line ${expectation.assertion.line}`;
    return rest.map((step) => flawAt(step, 'unreachable-assertion', 'span', detail, view));
  });
}

function blockOf({ node }: Check, view: View): Block | undefined {
  const around = view.as(
    'with',
    ancestor(node, (above) => view.as('with', above) ?? view.as('block', above)),
  );
  const item = around?.items.find(({ value }) => value === node);
  if (around && item) return { body: around.body, caught: item.to };
  // A Swift check has no nodes of its own, and its statement holds them.
  const root = node.children.length > 0 ? node : node.parent;
  const callback = root && find(root, (inner) => contains(node, inner) && view.as('function', inner));
  // A second closure examines the error.
  const isHandler = callback && /^XCT/.test(view.text(node));
  return callback && !isHandler ? { body: view.as('function', callback)?.body ?? callback } : undefined;
}

function readsError(root: Node, { caught }: Block, view: View): boolean {
  return caught !== undefined && find(root, (node) => view.isSame(node, caught)) !== undefined;
}

/** Whether an assertion can be told not to be the code that throws. */
function cannotRaise(check: Check, block: Block, mayRead: boolean, view: View): boolean {
  const { node, claims, operands = [], assertion } = check;
  if (readsError(node, block, view) || (assertion.kind === 'call' && claims.length === 0)) return true;
  // An ordering or a search is often what raises.
  if (claims.some(({ operator }) => !/^(?:==|is|null|truth)$/.test(operator))) return false;
  const sides = claims.length > 0 ? claims.flatMap(({ left, right }) => (right ? [left, right] : left)) : operands;
  const mayRaise = (part: Node): boolean => {
    const shape = view.shape(part);
    if (shape.is === 'call') return !mayRead || !ONLY_READS.test(shape.name);
    if (shape.is === 'member' || /subscript|element_access/.test(part.type)) return !mayRead;
    return shape.is === 'binary' || /^(?:await|try|new)\b/.test(view.text(part));
  };
  return sides.length > 0 && !/\b(?:try|await)\b/.test(view.text(node)) && !sides.some((side) => find(side, mayRaise));
}

/** A block that ends in a failure of the test's own throws in any case, and any error is accepted. */
function acceptsOwnFailure(expectation: Check, marker: Check, block: Block, header: string, context: FlawContext) {
  const { view } = context;
  // What `pytest.fail` raises is no `Exception`.
  const isCaught = marker.failure === 'thrown' && !/^pytest\./.test(view.text(marker.node));
  const isExamined = block.caught || !/statement|with_item/.test(expectation.node.parent?.type ?? '');
  if (!isCaught || isExamined || !ANY_ERROR.test(header)) return [];
  const range = { start: expectation.node.start, end: Math.max(expectation.node.end, block.body.end) };
  const detail = `\`${expectation.assertion.matcher}\` accepts any error, and so the test's own failure on line ${marker.assertion.line}`;
  return [flawAt(range, 'swallowed-failure', 'span', detail, view)];
}
