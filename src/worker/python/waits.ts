/** Waiting for what only the code under test brings about, which ends in a time-out if it does not. */
import { ancestor, type Node, unwrap } from '../parse/tree.js';
import type { Script } from './file.js';
import { catcherOf } from './handlers.js';
import { argumentsOf, isFunction, ownerOf, ownNodes } from './syntax.js';
import type { TestModule } from './test-module.js';

const DEADLINE = /^(?:asyncio\.(?:wait_for|timeout(?:_at)?)|async_timeout\.timeout|(?:anyio|trio)\.fail_(?:after|at))$/;
/** Selenium, Playwright and pytest-qt raise when what they wait for does not come. */
const AWAITS_CONDITION =
  /^(?:until(?:_not)?|wait_for_(?:selector|url|function|event)|wait(?:Signals?|Until|Callback)|wait_(?:signals?|until))$/;
const SIGNAL =
  /^(?:asyncio|threading|multiprocessing|queue|anyio|trio|concurrent\.futures)\.(?:Event|Future|\w*Queue)$/;
const SETTLES = /^(?:set|set_result|set_exception|put|put_nowait)$/;

export function findWaits({ script }: TestModule): Node[] {
  const isWait = (node: Node): boolean => {
    const owner = ownerOf(node);
    // A function inside a test is a fake or a task, and waits in order to hold the code up.
    const isInner = owner !== undefined && ancestor(owner, isFunction) !== undefined;
    return !isInner && !['TimeoutError', 'CancelledError'].some((error) => catcherOf(node, error, script));
  };
  return [
    ...script.nodes('call').filter((call) => waitsByCall(call, script)),
    ...script.nodes('await').filter(({ children: [value] }) => value && isPending(unwrap(value), script)),
  ].filter(isWait);
}

function waitsByCall(call: Node, script: Script): boolean {
  const { qualified, last } = script.calleeOf(call);
  if (DEADLINE.test(qualified)) return script.called(argumentsOf(call)[0]) !== 'asyncio.sleep';
  if (AWAITS_CONDITION.test(last)) return true;
  const callee = call.children[0] as Node;
  const [receiver] = callee.type === 'attribute' ? callee.children : [];
  if (!receiver || !/^(?:wait|get|result)$/.test(last)) return false;
  if (last !== 'wait') return isPending(receiver, script);
  // Given a time-out, `wait` returns False and raises nothing.
  if (call.children[1]?.children.length) return false;
  const isOthers = call.parent?.type === 'await' && !/proc/i.test(script.text(receiver));
  return (isOthers || isPending(receiver, script)) && !isSettledHere(receiver, script);
}

/** A variable that holds an event, a future or a queue which the test does not settle itself. */
function isPending(variable: Node, script: Script): boolean {
  const value = variable.type === 'identifier' ? script.valueOf(variable) : undefined;
  if (value?.type !== 'call') return false;
  const { qualified, last } = script.calleeOf(value);
  return (SIGNAL.test(qualified) || last === 'create_future') && !isSettledHere(variable, script);
}

function isSettledHere(signal: Node, script: Script): boolean {
  const owner = ownerOf(signal);
  const settles = (node: Node): boolean =>
    node.type === 'call' &&
    node.start < signal.start &&
    SETTLES.test(script.calleeOf(node).last) &&
    script.text(node.children[0]?.children[0]) === script.text(signal);
  return owner !== undefined && ownNodes(owner, settles).length > 0;
}
