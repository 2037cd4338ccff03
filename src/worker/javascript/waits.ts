/** Waits that only the code under test can end, so that the test times out when that code is wrong. */

import { contains } from '../../shared/ranges.js';
import { ancestor, type Node, walk } from '../parse/tree.js';
import type { Call, Script } from './file.js';
import { isFunction, unwrap } from './syntax.js';

export const TIMER = /^(?:setTimeout|setImmediate|nextTick|queueMicrotask|request(?:AnimationFrame|IdleCallback))$/;
/** These call back whatever the code under test does, or as soon as it returns. */
const PASSES_TIME = /^(?:then|catch|finally|forEach|map|act|sleep|delay|defer|wait|tick|next|raf|later)$|[tT]imeout$/;
const SUBSCRIBES = /^(?:on(?:ce)?|addListener|addEventListener|subscribe|observe|watch|pipe)$|^on(?:[A-Z]|[a-z]{4})/;
const HANDLER = /^(?:on[A-Za-z]+|next|complete)$/;
const SERVER_STEP = /^(?:listen|close)$/;
const SERVER = /server|^(?:app|srv|wss?)$/i;

/** One place that a callback is handed to: a call, a property, or both. */
interface Receiver {
  call?: Call;
  key?: string;
}

/** Where `use` is handed, and where each function around it is, up to `limit`. */
function receiversOf(use: Node, limit: Node, script: Script): Receiver[] {
  const receivers: Receiver[] = [];
  for (let node: Node | undefined = use; node && !contains(node, limit); node = ancestor(node, isFunction)) {
    if (node.type === 'call_expression') continue;
    const holder: Node | undefined = /^(?:method_definition|shorthand_property_identifier)$/.test(node.type)
      ? node
      : node.parent;
    const named =
      holder?.type === 'assignment_expression' ? holder.children[0]?.children.at(-1) : (holder?.children[0] ?? holder);
    const list = holder?.type === 'arguments' ? holder : holder?.parent?.parent;
    const call = list?.type === 'arguments' && list.parent ? script.call(list.parent) : undefined;
    receivers.push({ call, key: holder === list ? undefined : script.text(named) });
  }
  return receivers;
}

/** The places inside `limit` that name a function around `use`, as `on('end', finish)` does. */
function mentionsOf(use: Node, limit: Node, script: Script): Node[] {
  const fn = ancestor(use, isFunction);
  const owner = fn?.type === 'function_declaration' ? fn : fn?.parent;
  if (!fn || contains(fn, limit) || !/^(?:function_declaration|variable_declarator)$/.test(owner?.type ?? ''))
    return [];
  const name = script.text(owner?.children[0]);
  const mentions: Node[] = [];
  walk(limit, (node) => {
    if (node.type === 'identifier' && node.parent !== owner && script.text(node) === name) mentions.push(node);
    return true;
  });
  return mentions;
}

/** `done` as, or inside, the handler of an event. A callback that only says that a call is over proves no more than a return. */
export function isInEventHandler(use: Node, limit: Node, script: Script): boolean {
  const receivers = [use, ...mentionsOf(use, limit, script)].flatMap((each) => receiversOf(each, limit, script));
  return receivers.some(
    ({ call, key }) =>
      !(call && isServerStep(call, script)) &&
      (key ? HANDLER.test(key) : SUBSCRIBES.test(call?.name ?? '') || /^(?:tap|finalize)$/.test(call?.name ?? '')),
  );
}

/** A promise's `resolve` that is left to something other than a timer. */
export function isLeftToOthers(use: Node, limit: Node, script: Script): boolean {
  return receiversOf(use, limit, script).some(({ call, key }) => {
    // `release = resolve` only keeps it, and each use of `release` is looked at.
    if (!call) return key !== '';
    return !TIMER.test(call.name) && !PASSES_TIME.test(call.name) && !isServerStep(call, script);
  });
}

/** Starting or stopping a server is set-up. */
function isServerStep({ name, node, args }: Call, script: Script): boolean {
  if (script.stringOf(args[0]) === 'listening') return true;
  return SERVER_STEP.test(name) && SERVER.test(script.text(node.children[0]?.children[0]));
}

/** A library's promise for the next event or value of a stream. */
export function waitsForEvent(call: Call, script: Script): boolean {
  const { node, callee, name, args } = call;
  if (node.parent?.type === 'expression_statement' || isServerStep({ ...call, args: args.slice(1) }, script))
    return false;
  if (name === 'once')
    return callee.module === 'events' || (args.length === 1 && script.stringOf(args[0]) !== undefined);
  if (/^(?:p-event|p-wait-for|wait-for-event)$/.test(callee.module) || name === 'oneEvent') return true;
  const stream =
    name === 'toPromise' ? node.children[0]?.children[0] : /^(?:first|last)ValueFrom$/.test(name) && args[0];
  if (!stream) return false;
  // The one value of `load()` is its result, and waiting for that is no more than calling it.
  const value = unwrap(stream);
  return (
    value.type !== 'call_expression' ||
    /^(?:pipe|forkJoin|combineLatest|zip|race|fromEvent|select)$/.test(script.call(value).name)
  );
}

/** `while (!ready()) await sleep(10)`. */
export function findPollingLoops(script: Script): Node[] {
  return [...script.nodes('while_statement'), ...script.nodes('do_statement')].filter((loop) => {
    const body = script.text(loop.children[loop.type === 'do_statement' ? 0 : 1]);
    return /^(?:\{\s*)?await\b[^;]*;?\s*\}?$/.test(body);
  });
}
