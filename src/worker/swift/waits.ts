/** Waits that never end unless the code under test calls back, emits or finishes. */
import { functionAround } from './examples.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node, spelling } from './parse.js';
import type { Statement } from './statements.js';
import { type Call, callAt, isMember, nameOf } from './syntax.js';

export const CONTINUATION = /^with(?:Checked|Unsafe)(?:Throwing)?Continuation$/;
const SETTLES = /^(?:resume|signal|leave)$/;
/** These run their closure whatever the code under test does. */
const SCHEDULER =
  /^(?:async|asyncAfter|sync|Task|detached|addTask|addOperation|Thread|detachNewThread|scheduledTimer|concurrentPerform|forEach|defer|do)$/;
const PAUSES = /^(?:yield|u?sleep|run)$/;
const DEADLINE = /date|deadline|time|clock|attempt|tries|elapsed|now|cancel/i;

export function findSignalWaits(file: SwiftFile): { name: string; node: Node }[] {
  const calls = file.calls.filter(
    (call) => awaitsContinuation(call, file) || awaitsSemaphore(call, file) || awaitsElement(call, file),
  );
  const loops = file.statements.filter((statement) => isEventLoop(statement) || isPoll(statement));
  return [
    ...calls.map(({ name, node }) => ({ name, node })),
    ...loops.map(({ keyword, nodes }) => ({ name: keyword, node: nodes[0] as Node })),
  ];
}

function awaitsContinuation({ name, closures: [body] }: Call, file: SwiftFile): boolean {
  if (!body || !CONTINUATION.test(name)) return false;
  const isContinuation = (node: Node) =>
    node.text === '$0' || file.lookUp(node).some(({ block, declaration }) => block === body && !declaration);
  const [first] = file.statementsIn(body);
  const signatureEnd = first?.nodes.at(-1)?.text === 'in' ? first.end : body.start;
  const uses = flatten(body.children).filter((node) => node.start >= signatureEnd && isContinuation(node));
  return uses.some((use) => isLeftToOthers(use, body));
}

/** With a timeout, `wait` returns a result and fails nothing. */
function awaitsSemaphore({ name, node, args, receiver }: Call, file: SwiftFile): boolean {
  const isEndless = args.every(({ value }) => value.at(-1)?.text === 'distantFuture');
  if (name !== 'wait' || !isEndless || !receiver) return false;
  const semaphore = node.previous?.previous as Node;
  const [binding] = file.lookUp(semaphore);
  const isLocal = binding?.declaration !== undefined && !binding.declaration.owner;
  const scope = isLocal ? binding.block : functionAround(node, file)?.body;
  if (!scope) return false;
  const uses = flatten(scope.children).filter(
    (each) => each.text === semaphore.text && file.isUse(each) && !/^(?:wait|enter)$/.test(memberAfter(each)),
  );
  const shared = uses.length > 0 ? commonBlock([semaphore, ...uses]) : scope;
  return uses.length === 0 ? !isLocal : uses.some((use) => isLeftToOthers(use, shared));
}

/** The innermost braces that hold all the nodes. */
function commonBlock(nodes: Node[]): Node {
  let block = nodes[0]?.parent as Node;
  const holdsAll = ({ start, end }: Node) => nodes.every((node) => start <= node.start && node.end <= end);
  while (block.parent && !holdsAll(block)) block = block.parent;
  return block;
}

function memberAfter({ next }: Node): string {
  const dot = next?.text === '?' || next?.text === '!' ? next.next : next;
  return dot?.text === '.' && dot.next ? nameOf(dot.next) : '';
}

/** Whether a continuation or semaphore is handed on here, or settled by a callback and not by the test itself. */
function isLeftToOthers(use: Node, scope: Node): boolean {
  const member = memberAfter(use);
  if (!SETTLES.test(member)) return member === '';
  if (use.next?.next?.next?.text !== '(') return true;
  for (let above = use.parent; above && above !== scope; above = above.parent) {
    const callee = above.previous?.text === '(' ? above.previous.previous : above.previous;
    if (above.text === '{' && !above.isBody && !SCHEDULER.test(callee?.text ?? '')) return true;
  }
  return false;
}

/** `await events.next()` and `await events.first { … }`. */
function awaitsElement({ name, node }: Call, file: SwiftFile): boolean {
  if (!/^(?:next|first)$/.test(name) || !isMember(node)) return false;
  const before = file.statementsAround(node)[0]?.nodes.filter(({ start }) => start < node.start) ?? [];
  const from = before.findLastIndex(({ text }) => text === 'await');
  // In `await shop.orders().first { … }` it is the call before that is awaited.
  const isOnResult = before.slice(from).some((each) => callAt(each) && !/^(?:notifications|make\w+)$/.test(each.text));
  return from >= 0 && !isOnResult;
}

/** `for await event in events { … break }` goes on until there is an event. */
function isEventLoop({ nodes }: Statement): boolean {
  const isAsync = /^for (?:try )?await\b/.test(spelling(nodes.slice(0, 3)));
  return isAsync && flatten(nodes.slice(-1)).some(({ text }) => text === 'break' || text === 'return');
}

/** `while !shop.isOpen { await Task.yield() }`, with no deadline. */
function isPoll({ keyword, nodes }: Statement): boolean {
  const body = nodes.at(-1);
  if (keyword !== 'while' || body?.text !== '{' || DEADLINE.test(spelling(nodes.slice(1, -1)))) return false;
  const calls = body.children.flatMap((node) => callAt(node) ?? []);
  const isIdle = !flatten(body.children).some(({ text }) => /^(?:[-+]?=|break|return)$/.test(text));
  return isIdle && calls.length > 0 && calls.every(({ name }) => PAUSES.test(name));
}
