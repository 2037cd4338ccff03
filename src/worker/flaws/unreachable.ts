/** Checks that a passing run never gets to. */
import type { Flaw } from '../../shared/facts.js';
import { contains, type Range } from '../../shared/ranges.js';
import type { Check } from '../analysis/checks.js';
import { constantOf, truthOf } from '../analysis/constants.js';
import type { View } from '../analysis/view.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { callsAny, checksIn, endsTest, type FlawContext, flawAt, type Try, testAround } from './context.js';

/** Code that does not run, and where it stands, for the message. */
type Dead = { nodes: Node[]; where: string };

const HELPER = /(?:^|_)(?:assert|check|verify|expect)/i;

export function findUnreachable(context: FlawContext): Flaw[] {
  const { view, guards } = context;
  const dead = [...afterJumps(context), ...inDeadBranches(context), ...inUncalledFunctions(context)];
  const flaws = dead.flatMap(({ nodes, where }) => {
    const test = nodes[0] && testAround(nodes[0], context);
    const checks = nodes.flatMap((node) => checksIn(node, context));
    // `fail("not reached")` is meant to be unreachable, as long as the test has another check.
    const isMeant = checks.length > 0 && checks.every(({ isMarker }) => isMarker);
    if (isMeant && (!test || checksIn(test, context).length > checks.length)) return [];
    // A test that must run an assertion fails when all of them are out of reach.
    const disables = test && checks.length > 0 && guards.countsAssertions?.(test) ? 'nothing' : 'span';
    return nodes
      .filter((node) => !guards.isCompileTimeCheck?.(node))
      .filter((node) => disables === 'span' || checksIn(node, context).some(isWritten))
      .map((node) => flawAt(node, 'unreachable-assertion', disables, `an assertion stands ${where}`, view));
  });
  return [...flaws, ...view.all('try').flatMap((attempt) => onlyOnError(attempt, context) ?? [])];
}

function isWritten({ assertion }: Check): boolean {
  return assertion.kind !== 'implicit';
}

function afterJumps({ view, guards }: FlawContext): Dead[] {
  return view.all('jump').flatMap(({ node, how }) => {
    const block = view.as('block', node.parent);
    if (!block || block.steps.at(-1) === node || guards.isSkip?.(node) || guards.variesByBuild?.(block.node)) return [];
    const later = block.steps.slice(block.steps.indexOf(node) + 1);
    const label = later.findIndex((step) => view.as('label', step));
    const nodes = later.slice(0, label < 0 ? undefined : label).filter((step) => !view.as('function', step)?.isHoisted);
    return { nodes, where: `after the \`${how}\` of line ${view.source.lineAt(node.start)}` };
  });
}

function inDeadBranches(context: FlawContext): Dead[] {
  const { view } = context;
  const branch = (test: Node, taken: Node, otherwise: Node[] = []): Dead | [] => {
    const truth = truthOf(test, view);
    if (truth === undefined) return [];
    const where = `in the branch that ${view.quote(view.shape(test).node)} never takes`;
    return { nodes: truth ? otherwise : [taken], where };
  };
  return [
    ...view.all('if').flatMap(({ test, taken, otherwise }) => branch(test, taken, otherwise)),
    ...view.all('loop').flatMap(({ test, over, body }) => {
      if (!over) return test ? branch(test, body) : [];
      return isEmpty(over, context)
        ? { nodes: [body], where: `in a loop over ${view.quote(over)}, which is empty` }
        : [];
    }),
  ];
}

/** Outside a test, an empty loop registers no tests, which is a matter for `never-runs`. */
function isEmpty(over: Node, context: FlawContext): boolean {
  const { view } = context;
  const value = view.scope.valueOf(over);
  if (view.as('new', value)?.items?.length !== 0 && view.as('literal', value)?.value !== '') return false;
  const test = testAround(over, context);
  if (!test || contains(over, value)) return test !== undefined;
  // Any mention besides the declaration and the loop may fill it, as may one of another name for it.
  const declared = view.as(
    'assign',
    ancestor(value, (above) => view.as('assign', above)),
  );
  const isOwn =
    declared && contains(test, value) && view.isSame(declared.to, over) && !view.as('assign', declared.node.parent);
  return !!isOwn && mentions(view.text(over), test, view) === 2;
}

function inUncalledFunctions(context: FlawContext): Dead[] {
  const { view } = context;
  return view.all('function').flatMap(({ node, name }) => {
    // A leading underscore says that it is unused on purpose.
    const test = name && !name.startsWith('_') && testAround(node, context);
    if (!test) return [];
    const checks = checksIn(node, context);
    if (!checks.some(isWritten) && !callsAny(node, HELPER, view)) return [];
    // The name of a variable that holds it stands outside it.
    const own = mentions(name, node, view) + Number(!view.as('block', node.parent));
    const isForTypes = checks.some(({ assertion }) => assertion.kind === 'type');
    if (isForTypes || mentions(name, test, view) > own || callsAny(test, /^(?:eval|exec|locals|vars)$/, view))
      return [];
    return { nodes: [node], where: `in \`${name}\`, which nothing calls` };
  });
}

/** Counts in the text, since a use in a template, a type or another build may be missing from the tree. */
function mentions(name: string, range: Range, view: View): number {
  return view
    .text(range)
    .split(/[^\p{L}\w$]+/u)
    .filter((word) => word === name).length;
}

/** Handlers that examine an error, in a test that passes just as well when there is none. */
function onlyOnError(attempt: Try, context: FlawContext): Flaw | undefined {
  const { view, tests, guards } = context;
  const { node, handlers, hasElse } = attempt;
  const [first, last, test] = [handlers[0], handlers.at(-1), view.functionAround(node)];
  if (!first || !last || !test || !tests.has(test) || hasElse || guards.countsAssertions?.(test)) return undefined;
  const range = { start: first.node.start, end: last.node.end };
  const checks = checksIn({ start: node.start, end: test.end }, context);
  const isAlone = checks.every((check) => contains(range, check.node) && isWritten(check));
  if (!isAlone || checks.some((check) => refusesError(check, view)) || !checks.some(examinesError)) return undefined;
  // `expect(run).toThrow()` may have made sure of the error already, and an attribute can demand one.
  const earlier = checksIn({ start: test.start, end: node.start }, context);
  const bodyStart = view.as('function', test)?.body.start ?? 0;
  if (
    earlier.at(-1)?.assertion.kind === 'error' ||
    earlier.some(({ node }) => node.start > test.start && node.end < bodyStart)
  )
    return undefined;

  const carriesOn = (part: Node): boolean => {
    const [how, assign] = [view.as('jump', part)?.how, view.as('assign', part)];
    const signals = how === 'return' || (assign !== undefined && !assign.declares);
    return how === 'break' || how === 'continue' || !!guards.isSkip?.(part) || (signals && !endsTest(node, context));
  };
  if (handlers.some(({ body }) => find(body, carriesOn)) || guards.failsWithoutError?.(attempt, test)) return undefined;
  const clause = view.text(first.node).startsWith('except') ? 'an `except`' : 'a `catch`';
  const detail = `the assertions stand in ${clause}, and nothing fails the test when there is no error`;
  return flawAt(range, 'unreachable-assertion', 'span', detail, view);
}

/** `fail()`, `assert(false)` or a claim that the error is null says that nothing may be thrown. */
function refusesError({ isMarker, claims }: Check, view: View): boolean {
  const refuses = ({ operator, negated, left, right }: Check['claims'][number]) =>
    (constantOf(left, view) && (!right || constantOf(right, view))) ||
    (operator === (negated ? 'truth' : 'null') && view.as('name', left));
  return isMarker === true || claims.some(refuses);
}

/** A check that only rules one error out tolerates the others, and demands none. */
function examinesError({ claims, assertion }: Check): boolean {
  if (claims.length === 0) return !assertion.negated && assertion.kind !== 'other';
  return claims.some(({ operator, negated }) => negated === (operator === 'null'));
}
