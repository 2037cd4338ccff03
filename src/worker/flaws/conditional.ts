/** Tests whose assertions all depend on a branch or a loop that the code under test decides. */
import type { Flaw } from '../../shared/facts.js';
import { contains, type Range } from '../../shared/ranges.js';
import type { Check } from '../analysis/checks.js';
import { constantOf } from '../analysis/constants.js';
import { STRING, type View } from '../analysis/view.js';
import { find, type Node } from '../parse/tree.js';
import { checksIn, type FlawContext, flawAt } from './context.js';

/** A way past the assertions. */
type Bypass = { node: Node; how: string };

/** A condition on the machine or on the settings is a skip, whatever it calls. */
const ENVIRONMENT =
  /\b(?:process|os|sys|shutil|importlib|Deno|Environment|RuntimeInformation|OperatingSystem|ProcessInfo)\.|#(?:un)?available|platform|version|windows|linux|mac_?os|support|available|installed|skip|\benv/i;
/** Calls that only rearrange or examine what they are given. */
const PLUMBING =
  /^(?:if|in|not|and|or|for|typeof|entries|keys|values|items|range|enumerated?|zip|len|sorted|reversed?|list|set|dict|tuple|str|int|type|isinstance|issubclass|(?:has|get)attr|product|permutations|combinations|stride|from|of|fill|array|map|flat|flatMap|filter|slice|split|concat|join|includes|contains|(?:starts|ends)with|isArray|repeat|select|where|to(?:List|Array)|getValues|getNames|nameof)$/i;
/** Calls that give a test its cases. */
const TEST_DATA = /cases|fixture|example|sample|scenario|test_?data|glob|readdir|listdir|iterdir|getfiles|random/i;
/** A condition such as `isSlow()` is given nothing by the test, and so asks about its surroundings. */
const BARE_QUESTION = /(?<![\w.])(?:[A-Z]\w*\.)?\w+\(\)(?!\.)/g;
const ONE_FOR_EACH_INPUT = /\b(?:gather|Promise\.all\w*|WhenAll|as_completed)\(/;
const MAX_VARIABLES = 4;

export function findConditional(context: FlawContext): Flaw[] {
  const { view, tests, guards } = context;
  return [...tests].flatMap((test) => {
    const body = view.as('function', test)?.body;
    if (!test || !body || guards.countsAssertions?.(test)) return [];
    const checks = checksIn(test, context).filter(({ assertion }) => !assertion.flaw);
    const isPlain = !checks.some((check) => isMeantForBranch(check, view));
    const bypass = checks.length > 0 && isPlain && bypassOf(view.stepsOf(body), test, context);
    return bypass ? flawAt(bypass.node, 'conditional-assertion', 'nothing', `every assertion ${bypass.how}`, view) : [];
  });
}

/** A type check holds wherever it stands, and the others are failures written out by hand. */
function isMeantForBranch({ isMarker, assertion, claims }: Check, view: View): boolean {
  const isConstant = claims.some(({ left, right }) => constantOf(left, view) && (!right || constantOf(right, view)));
  return isMarker === true || isConstant || /implicit|type/.test(assertion.kind);
}

/** The first way past the assertions of these statements, provided that each of them has one. */
function bypassOf(steps: Node[], test: Node, context: FlawContext): Bypass | undefined {
  let first: Bypass | undefined;
  for (const step of steps) {
    if (!hasCheck(step, context)) {
      const exit = earlyExit(step, test, context);
      if (exit) return first ?? exit;
      continue;
    }
    const bypass = bypassIn(step, test, context);
    // Two conditions may be each other's opposite.
    if (!bypass || (first && !isSameKind(first, bypass, context))) return undefined;
    first ??= bypass;
  }
  return first;
}

function bypassIn(step: Node, test: Node, context: FlawContext): Bypass | undefined {
  const { view, guards } = context;
  const loop = view.as('loop', view.as('statement', step)?.expression ?? step);
  if (loop) {
    if (!loop.over || hasCheck(loop.over, context)) return undefined;
    return isDecidedByCode(loop.over, loop.over, test, context)
      ? { node: loop.over, how: `is in a loop over ${view.quote(loop.over)}, and none runs when that is empty` }
      : bypassOf(view.stepsOf(view.as('function', loop.body)?.body ?? loop.body), test, context);
  }
  const branch = view.as('if', step);
  if (!branch || hasCheck(branch.test, context) || find(step, (node) => guards.isSkip?.(node))) return undefined;
  const checked = [branch.taken, ...branch.otherwise].filter((arm) => hasCheck(arm, context));
  if (checked.length > 1 || !isDecidedByCode(branch.test, branch.test, test, context)) return undefined;
  const condition = view.quote(view.shape(branch.test).node);
  return { node: branch.test, how: `depends on ${condition}, which the code under test decides` };
}

function earlyExit(step: Node, test: Node, context: FlawContext): Bypass | undefined {
  const { view, guards } = context;
  const branch = view.as('if', step);
  const exit = branch?.taken ?? view.as('guard', step)?.otherwise;
  const steps = exit ? view.stepsOf(exit) : [];
  const jump = view.as('jump', steps.at(-1));
  if (!exit || !jump || jump.value || !/^(?:return|continue)$/.test(jump.how)) return undefined;
  // Any other call before the jump may fail or skip the test.
  const isQuiet = steps
    .slice(0, -1)
    .every((each) => guards.isLogging?.(view.as('statement', each)?.expression ?? each));
  const condition = { start: step.start, end: exit.start };
  if (!isQuiet || !isDecidedByCode(step, condition, test, context)) return undefined;
  return { node: jump.node, how: `comes after an early \`${jump.how}\` that the code under test decides` };
}

function isSameKind(a: Bypass, b: Bypass, { view }: FlawContext): boolean {
  return [a, b].some(({ node }) => !view.as('if', node.parent)) || view.isSame(a.node, b.node);
}

/** Whether the part of `root` in `range` holds the result of a call, itself or through the test's variables. */
function isDecidedByCode(root: Node, range: Range, test: Node, context: FlawContext, depth = 0): boolean {
  const { view } = context;
  const written = view.code(range);
  if (ENVIRONMENT.test(written) || depth > MAX_VARIABLES) return false;
  // A list that is written out has its items, wherever they come from.
  if (view.as('new', root)?.items || /^(?:dictionary|collection_expression)$/.test(root.type)) return false;
  const source = sourceOfItems(root, view);
  if (source) return isDecidedByCode(source, source, test, context, depth + 1);
  if (ONE_FOR_EACH_INPUT.test(written)) return false;
  const isOwnCode = (node: Node) =>
    contains(range, node) && view.as('name', node) && view.as('function', view.scope.valueOf(node));
  const isWrittenOut = (node: Node) => node.start === range.start && view.as('new', node)?.items?.length;
  if (find(root, (node) => isOwnCode(node) || isWrittenOut(node))) return false;
  const code = written.replace(STRING, '""');
  const isCondition = depth === 0 && !view.as('loop', root.parent) && !view.as('member', root.parent);
  const called: string[] =
    (isCondition ? code.replace(BARE_QUESTION, '') : code).match(/\w+(?=(?:<[\w<>, ]*>)?\()/g) ?? [];
  if (called.some((name) => TEST_DATA.test(name))) return false;
  if (called.some((name) => !PLUMBING.test(name))) return true;
  const holdsResult = (node: Node): boolean => {
    const isVariable =
      contains(range, node) && view.as('name', node) && view.as('member', node.parent)?.node.children[1] !== node;
    const value = isVariable ? view.scope.valueOf(node) : node;
    return value !== node && contains(test, value) && isDecidedByCode(value, value, test, context, depth + 1);
  };
  return find(root, holdsResult) !== undefined;
}

/** The collection that decides how many items a mapping has. */
function sourceOfItems(node: Node, view: View): Node | undefined {
  if (node.type.endsWith('_comprehension'))
    return node.children.length === 2 ? node.children[1]?.children[1] : undefined;
  const { name = '', callee, args } = view.as('call', node) ?? {};
  if (name === 'from') return args?.[0];
  return /^(?:map|Select|ToList|ToArray)$/.test(name) ? view.as('member', callee)?.of : undefined;
}

function hasCheck(node: Node, context: FlawContext): boolean {
  return checksIn(node, context).some(({ assertion }) => !assertion.flaw);
}
