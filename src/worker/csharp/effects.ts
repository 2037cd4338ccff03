import type { Effect } from '../../shared/facts.js';
import { MACHINE_PATH, MIN_WAIT_MS, toolOf } from '../analysis/effects.js';
import { ancestor, type Node } from '../parse/tree.js';
import type { Step, Unit } from './file.js';
import { argumentsOf, isLambda } from './syntax.js';

const FAKE_CLOCK = /^(?:FakeTimeProvider|FakeClock|TestScheduler)$/;
const MS_IN: Record<string, number> = { FromMilliseconds: 1, FromSeconds: 1000, FromMinutes: 60_000 };

/** What a file does to the world outside the process. */
export function findEffects(unit: Unit): Effect[] {
  const effects: Effect[] = [];
  const add = (kind: Effect['kind'] | undefined, { start }: Node): unknown =>
    kind && effects.push({ kind, start, line: unit.source.lineAt(start) });

  for (const call of unit.calls) add(effectOf(call, unit), call.node);
  for (const creation of unit.creations) {
    const type = unit.createdType(creation);
    if (FAKE_CLOCK.test(type)) add('fake-timers', creation);
    if (type === 'ProcessStartInfo') add(toolOf(stringIn(argumentsOf(creation)[0], unit)), creation);
  }
  for (const assignment of unit.nodes('assignment_expression')) {
    const [left, right] = assignment.children;
    const namesProgram = unit.typeName(left) === 'FileName' && unit.source.mentions(/StartInfo/);
    if (namesProgram) add(toolOf(stringIn(right, unit)), assignment);
  }
  return effects;
}

export function readsHome(node: Node, unit: Unit): boolean {
  const call = node.type === 'invocation_expression' ? unit.step(node) : undefined;
  if (call?.name === 'GetFolderPath') return /\.(?:UserProfile|Personal)$/.test(unit.text(call.args[0]));
  return call?.name === 'GetEnvironmentVariable' && /^(?:HOME|USERPROFILE)$/.test(stringIn(call.args[0], unit));
}

function effectOf(call: Step, unit: Unit): Effect['kind'] | undefined {
  const type = unit.typeName(call.receiver);
  const name = `${type}.${call.name}`;
  const [first] = call.args;
  if (name === 'Process.Start' || name === 'Cli.Wrap') return toolOf(stringIn(first, unit));
  if (name === 'Thread.Sleep' || name === 'Task.Delay') return waits(call, unit) ? 'wait' : undefined;
  const opensHome = (type === 'File' || type === 'Directory') && MACHINE_PATH.test(stringIn(first, unit));
  return opensHome || readsHome(call.node, unit) ? 'machine-path' : undefined;
}

function stringIn(node: Node | undefined, unit: Unit): string {
  return unit.stringOf(node && unit.locals.valueOf(node)) ?? '';
}

function waits({ node, name, args: [delay] }: Step, unit: Unit): boolean {
  if (!delay || !(millisecondsOf(delay, unit) >= MIN_WAIT_MS)) return false;
  // A delay that is handed to `WhenAny` or kept in a variable is a deadline: nothing waits for it.
  const holder = ancestor(
    node,
    (above) => /^(?:argument|variable_declarator|block)$/.test(above.type) || isLambda(above),
  );
  return name === 'Sleep' || (holder?.type !== 'argument' && holder?.type !== 'variable_declarator');
}

function millisecondsOf(delay: Node, unit: Unit): number {
  const value = unit.locals.valueOf(delay);
  const call = unit.step(value);
  const amount = call?.args[0] ? unit.locals.valueOf(call.args[0]) : value;
  return Number(unit.text(amount).replaceAll('_', '')) * (call ? (MS_IN[call.name] ?? Number.NaN) : 1);
}
