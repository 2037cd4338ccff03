/** What C#'s types and libraries give back, and when they run a callback. */
import type { Deferral } from '../flaws/context.js';
import type { Node } from '../parse/tree.js';
import type { Unit } from './file.js';
import { argumentsOf, isCreation, isLambda } from './syntax.js';

const VALUE_TYPE =
  /^(?:bool|s?byte|char|decimal|double|float|u?int|u?long|u?short|Boolean|Int(?:16|32|64)|Guid|DateTime(?:Offset)?|(?:Date|Time)Only|TimeSpan|CancellationToken)$/;
const GIVES_VALUE = /^(?:Count|Length|Any|All|Contains|ContainsKey|GetHashCode|HasValue)$/;
const GIVES_SEQUENCE = /^(?:Where|Select|SelectMany|OrderBy|GroupBy)$/;
const RUNS_LATER = /^(?:Task\.Run|Factory\.StartNew|ThreadPool\.QueueUserWorkItem)$/;

/** Why an expression is never null. */
export function whyNotNull(subject: Node, unit: Unit): string | undefined {
  const declaration =
    subject.type === 'identifier' && (unit.locals.lookUp(subject) ?? unit.locals.declaratorOf(subject));
  const holder = declaration && (declaration.type === 'variable_declarator' ? declaration.parent : declaration);
  const value = unit.locals.valueOf(subject);
  const typed = holder ? holder.children[0] : undefined;
  const type = [typed, value.type === 'cast_expression' ? value.children[0] : undefined]
    .map((node) => unit.text(node))
    .find((name) => VALUE_TYPE.test(name) || isOwnValueType(name, unit));
  if (type && typed?.type !== 'nullable_type') return `\`${type}\` is a value type, which is never null`;

  const step = value.type === 'identifier' ? undefined : unit.step(value);
  // The grammar can bind an `await` to the first link alone.
  if (!step || /\?\.|^await\b/.test(unit.text(value))) return undefined;
  const isCall = value.type === 'invocation_expression';
  if (isCall && /\wAsync$/.test(step.name)) return `\`${step.name}\` returns a task, which is not awaited`;
  if (!step.receiver) return undefined;
  // A project's own `Count` or `Length` may be nullable, so only LINQ's methods count.
  if (
    isCall &&
    GIVES_VALUE.test(step.name) &&
    (step.args.length === 0 ? step.name !== 'All' : isLambda(step.args[0]))
  ) {
    return `\`${step.name}\` gives a value type, which is never null`;
  }
  return GIVES_SEQUENCE.test(step.name) && isLambda(step.args[0])
    ? `\`${step.name}\` returns a sequence, even an empty one`
    : undefined;
}

function isOwnValueType(name: string, unit: Unit): boolean {
  return unit
    .nodes('struct_declaration', 'enum_declaration')
    .some((type) => unit.text(type.children.find((child) => child.type === 'identifier')) === name);
}

/** The callbacks that a statement of a test hands on and then leaves to themselves. */
export function deferralsOf(statement: Node, unit: Unit): Deferral[] {
  const written = statement.type === 'expression_statement' ? statement.children[0] : undefined;
  const isDiscard = written?.type === 'assignment_expression' && /^_\s*=/.test(unit.text(written));
  const node = isDiscard ? written.children.at(-1) : written;
  const call =
    node?.type === 'invocation_expression' && !/^await\b/.test(unit.text(node)) ? unit.step(node) : undefined;
  if (!call) return [];
  const { name, receiver, args } = call;
  const defer = (given: Node[], by: string, fate: Deferral['fate']) =>
    given.filter(isLambda).map((callback) => ({ callback, by, fate }));
  if (GIVES_SEQUENCE.test(name)) return defer(args, name, 'never-called');
  if (name === 'ContinueWith' || RUNS_LATER.test(`${unit.typeName(receiver)}.${name}`))
    return defer(args, name, 'runs-later');
  if (name === 'Start' && receiver && isCreation(receiver) && unit.createdType(receiver) === 'Thread') {
    return defer(argumentsOf(receiver), 'Thread', 'runs-later');
  }
  // Such a lambda is `async void`, whose failure xUnit catches, and which crashes other runners.
  const dropped = name === 'ForEach' ? args.filter((arg) => /^async\b/.test(unit.text(arg))) : [];
  return defer(dropped, name, 'promise-dropped').map((deferral) => ({ ...deferral, mayFailRun: true }));
}
