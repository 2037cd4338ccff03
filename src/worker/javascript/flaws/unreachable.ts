import type { Flaw } from '../../../shared/facts.js';
import { contains } from '../../../shared/ranges.js';
import { ancestor, childOfType, find, type Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import { constantOf } from '../constants.js';
import { COMPILER } from '../implicit.js';
import type { Script } from '../script.js';
import { argumentsOf, bodyOf, isFunction, memberOf } from '../syntax.js';
import { checksIn, flawAt, implicitIn, isCounted, type Surroundings } from './surroundings.js';

const HOISTED = /function_declaration$|^(?:type_alias|interface)_declaration$/;
/** In a handler, these tell the code after it that there was an error. */
const SIGNALS = /^(?:return|continue|break)_statement$|^(?:augmented_)?assignment_expression$|^update_expression$/;
const FAILURE = /fail|unreachable|unexpected|should|never/i;

export function findUnreachable(surroundings: Surroundings): Flaw[] {
  const { script } = surroundings;
  const flaw = ([range, detail]: [Node, string]): Flaw[] => {
    // Code that is only there to be compiled is often kept from running.
    if (implicitIn(range, surroundings, COMPILER).length > 0) return [];
    const body = ancestor(range, (node) => surroundings.known.testBodies.has(node));
    // A test that must run an assertion fails when all of them are out of reach.
    const fails = body && isCounted(body, surroundings) && checksIn(range, surroundings).length > 0;
    return [flawAt(range, 'unreachable-assertion', detail, fails ? 'nothing' : 'span', script)];
  };
  return [...afterExits(script), ...inDeadBranches(script), ...onlyOnError(surroundings)].flatMap(flaw);
}

function afterExits(script: Script): [Node, string][] {
  return [...script.nodes('return_statement'), ...script.nodes('throw_statement')].flatMap((exit) => {
    const siblings = exit.parent?.type === 'statement_block' ? exit.parent.children : [];
    const detail = `an assertion stands after the \`${exit.type.replace('_statement', '')}\` of line ${script.source.lineAt(exit.start)}`;
    const later = siblings.filter(({ start, type }) => start > exit.start && !HOISTED.test(type));
    return later.map((statement): [Node, string] => [statement, detail]);
  });
}

function inDeadBranches(script: Script): [Node, string][] {
  return [...script.nodes('if_statement'), ...script.nodes('while_statement')].flatMap(({ children }) => {
    const [condition, taken, otherwise] = children;
    const constant = constantOf(condition, script);
    const dead = constant && (constant.value ? otherwise : taken);
    const detail = `an assertion stands in the branch that \`${script.source.quote(condition?.children[0])}\` never takes`;
    return dead ? [[dead, detail] as [Node, string]] : [];
  });
}

/** A handler that checks an error, in a test that passes just as well when there is none. */
function onlyOnError(surroundings: Surroundings): [Node, string][] {
  const { script, known } = surroundings;
  const clauses = script
    .nodes('try_statement')
    .map((node) => ({ whole: node, handler: childOfType(node, 'catch_clause') }));
  const callbacks = script.calls
    .filter(({ name, node }) => name === 'catch' && !memberOf(node))
    .map(({ node }) => ({ whole: node, handler: argumentsOf(node).find(isFunction) }));

  return [...clauses, ...callbacks].flatMap(({ whole, handler }): [Node, string][] => {
    const body = handler && ancestor(whole, isFunction);
    if (!handler || !body || !known.testBodies.has(body)) return [];
    const rest = { start: whole.start, end: body.end };
    const checks = checksIn(rest, surroundings);
    const isAlone = checks.every(({ node }) => contains(handler, node)) && implicitIn(rest, surroundings).length === 0;
    if (
      checks.length === 0 ||
      !isAlone ||
      isCounted(body, surroundings) ||
      checks.some((check) => refusesError(check, script))
    )
      return [];
    // `expect(run).toThrow()` may have made sure of the error already.
    if (checksIn({ start: body.start, end: whole.start }, surroundings).at(-1)?.meaning === 'error') return [];
    const isGuarded =
      find(handler, (node) => SIGNALS.test(node.type) || endsTest(node, script)) ||
      find(whole, (node) => !contains(handler, node) && mayFail(node, script));
    return isGuarded
      ? []
      : [[handler, 'the assertions stand in a `catch`, and nothing fails the test when there is no error']];
  });
}

/** `assert.fail()` or `expect(error).toBeUndefined()` in a handler says that nothing may be thrown. */
function refusesError({ meaning, negated, subject, operands }: Check, script: Script): boolean {
  const expectsNothing = meaning === 'equal' && /^(?:null|undefined)$/.test(operands[0]?.type ?? '');
  const isAbsence = meaning === 'absent' || meaning === 'falsy' || expectsNothing;
  return (
    meaning === 'other' ||
    isAbsence !== negated ||
    subject?.type === 'unary_expression' ||
    constantOf(subject, script) !== undefined
  );
}

/** With `done()` in the handler alone, the test times out when there is no error. */
function endsTest(node: Node, script: Script): boolean {
  if (node.type !== 'call_expression') return false;
  const { callee, name } = script.call(node);
  return callee.from === 'parameter' && (callee.path.length === 0 || name === 'end');
}

/** A function, called or given to `then`, that is named like a failure or is this file's own and always throws. */
function mayFail(node: Node, script: Script): boolean {
  if (node.type !== 'call_expression') return false;
  const { name, args } = script.call(node);
  const named = name === 'then' ? args.filter((arg) => !isFunction(arg)) : [];
  const throws = (callee: Node | undefined): boolean => {
    const fn = script.functionOf(callee);
    return fn !== undefined && bodyOf(fn).children.some(({ type }) => type === 'throw_statement');
  };
  return (
    [name, ...named.map((arg) => script.text(arg))].some((each) => FAILURE.test(each)) ||
    [node.children[0], ...named].some(throws)
  );
}
