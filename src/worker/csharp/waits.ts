/** Waits that never end, or that throw, unless the code under test calls back, emits or finishes. */

import { groupBy } from '../../shared/collections.js';
import { contains } from '../../shared/ranges.js';
import { ancestor, find, type Node, unwrap } from '../parse/tree.js';
import type { Step, Unit } from './file.js';
import { initialiserOf, isCreation, isLambda, memberAround, receiverOf } from './syntax.js';

const SIGNAL_TYPE = /^(?:(?:Async)?(?:(?:Manual|Auto)ResetEvent|Semaphore|CountdownEvent)(?:Slim)?|EventWaitHandle)$/;
const SETTLES = /^(?:(?:Try)?Set(?:Result|Exception|Canceled)?|Release|Signal)$/;
/** These run their lambda whatever the code under test does. */
const SCHEDULER =
  /^(?:(?:Task\.Run|ThreadPool\.\w+|Parallel\.\w+)|\w*\.(?:StartNew|ContinueWith|Select)|Thread|Timer)$/;
const DEADLINE = /date|deadline|time|watch|attempt|tries|elapsed|now|cancel/i;

export function findSignalWaits(unit: Unit): { node: Node; name: string }[] {
  const signals = new Signals(unit);
  const tasks = unit
    .nodes('member_access_expression')
    .flatMap((node) => unit.step(node) ?? [])
    .filter(
      ({ name, node, receiver }) =>
        /^(?:Task|Completion)$/.test(name) && isWaitedFor(node, unit) && signals.isLeftToOthers(receiver),
    );
  const calls = unit.calls.filter(
    (call) => (waitsEndlessly(call, unit) && signals.isLeftToOthers(call.receiver)) || awaitsElement(call, unit),
  );
  const polls = unit.nodes('while_statement').filter((loop) => isPoll(loop, unit));
  return [...tasks, ...calls, ...polls.map((node) => ({ node, name: 'while' }))];
}

/** `WaitAsync` throws when its time is up, while `Wait(timeout)` and `WhenAny` only return. */
function isWaitedFor(task: Node, unit: Unit): boolean {
  const after = unit.stepsAfter(task);
  if (after.some(({ name, args }) => /^(?:Result|GetResult)$/.test(name) || (name === 'Wait' && args.length === 0)))
    return true;
  const parent = (after.at(-1)?.node ?? task).parent;
  if (parent?.type === 'await_expression' || parent?.type === 'return_statement') return true;
  const call = parent?.type === 'argument' ? unit.step(parent.parent?.parent) : undefined;
  if (call) return /^(?:WhenAll|WaitAll)$/.test(call.name);
  const variable = parent?.type === 'variable_declarator' ? unit.nameOf(parent) : undefined;
  const awaits = ({ type, children }: Node) =>
    type === 'await_expression' && unit.text(children[0]).split('.')[0] === variable;
  return variable !== undefined && find(memberAround(task) ?? task, awaits) !== undefined;
}

function waitsEndlessly({ name, receiver, args }: Step, unit: Unit): boolean {
  if (!receiver || !args.every((arg) => /token$|^ct$|Infinite/i.test(unit.text(arg)))) return false;
  if (name === 'WaitOne') return true;
  if (name !== 'Wait' && name !== 'WaitAsync') return false;
  // A task has methods of these names too, and waiting for one is no more than making the call.
  const declarator = unit.locals.declaratorOf(receiver);
  if (!declarator)
    return (
      receiver.type !== 'invocation_expression' && /signal|semaphore|event|latch|gate/i.test(unit.typeName(receiver))
    );
  const value = initialiserOf(declarator);
  return SIGNAL_TYPE.test(
    value && isCreation(value) ? unit.createdType(value) : unit.typeName(declarator.parent?.children[0]),
  );
}

/** The next element of a channel or an observable, and a spin without a timeout. */
function awaitsElement({ name, receiver, args }: Step, unit: Unit): boolean {
  if (name === 'SpinUntil') return args.length === 1;
  if (name === 'ReadAsync') return unit.typeName(receiver) === 'Reader';
  return name === 'FirstAsync' && unit.uses(/^(?:System\.Reactive|R3)\b/);
}

/** `while (!shop.IsOpen) await Task.Delay(10);`, with no deadline. */
function isPoll({ children: [condition, body] }: Node, unit: Unit): boolean {
  const pauses = /^\{?\s*(?:await\s+)?(?:Task|Thread)\.(?:Delay|Sleep|Yield)\([^;]*;\s*\}?$/;
  return pauses.test(unit.text(body)) && !DEADLINE.test(unit.text(condition));
}

class Signals {
  #byName: Map<string, Node[]> | undefined;

  constructor(private readonly unit: Unit) {}

  /** Whether a signal is handed on, or set by a callback and not by the code that waits for it. */
  isLeftToOthers(signal: Node | undefined): boolean {
    const { unit } = this;
    const declarator = signal && unit.locals.declaratorOf(unwrap(signal));
    if (!signal || !declarator) return true;
    const value = initialiserOf(declarator);
    const isLocal = memberAround(declarator)?.type !== 'field_declaration';
    if (isLocal && value && !isCreation(value)) return true;
    this.#byName ??= groupBy(unit.nodes('identifier'), (name) => unit.text(name));
    const uses = (this.#byName.get(unit.nameOf(declarator)) ?? []).filter(
      (name) => name.parent !== declarator && unit.locals.declaratorOf(name) === declarator,
    );
    const settling = uses.filter((use) => SETTLES.test(this.#memberAfter(use)));
    const isHandedOn =
      uses.some((use) => this.#memberAfter(use) === '' && use.parent?.children[0] !== use) ||
      uses.some(({ parent }) => parent?.type === 'argument');
    if (isHandedOn || settling.length === 0) return isHandedOn || !isLocal;
    return settling.some((use) => memberAround(use) !== memberAround(signal) || this.#isInCallback(use, signal));
  }

  #memberAfter(use: Node): string {
    return receiverOf(use.parent) === use ? (this.unit.step(use.parent)?.name ?? '') : '';
  }

  #isInCallback(use: Node, wait: Node): boolean {
    const { unit } = this;
    // A method group: `shop.Opened += done.SetResult`.
    if (use.parent?.parent?.type !== 'invocation_expression' && use.parent?.type !== 'conditional_access_expression')
      return true;
    const isCallback = (node: Node) => {
      if (contains(node, wait) || !(isLambda(node) || node.type === 'local_function_statement')) return false;
      const call = node.parent?.type === 'argument' ? node.parent.parent?.parent : undefined;
      const step = unit.step(call);
      const callee =
        call && isCreation(call) ? unit.createdType(call) : `${unit.typeName(step?.receiver)}.${step?.name}`;
      return !SCHEDULER.test(callee);
    };
    return ancestor(use, isCallback) !== undefined;
  }
}
