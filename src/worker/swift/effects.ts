import type { Effect, Gate } from '../../shared/facts.js';
import { MACHINE_PATH, MIN_WAIT_MS, toolOf } from '../analysis/effects.js';
import type { SwiftFile } from './file.js';
import { pathReadBy } from './file-text.js';
import { flatten, type Node } from './parse.js';
import type { Statement } from './statements.js';
import { type Call, callAt, isMember, numberOf, stringOf } from './syntax.js';

const FAKE_CLOCK = /^(?:Test|Immediate|Manual|Mock|Fake)(?:Clock|Scheduler)$/;
const HOME = /^(?:homeDirectoryForCurrentUser|NSHomeDirectory)$/;
const SPAWNS = /^(?:shell|shellOut|sh|system|popen|launchedProcess|run(?:Process|Command|Shell|Tool))$/;
const MS_PER_UNIT = new Map(
  Object.entries({
    sleep: 1e3,
    forTimeInterval: 1e3,
    seconds: 1e3,
    milliseconds: 1,
    usleep: 1e-3,
    microseconds: 1e-3,
    nanoseconds: 1e-6,
  }),
);

/** What a file does to the world outside the process. */
export function findEffects(file: SwiftFile, gates: Gate[]): Effect[] {
  const effects: Effect[] = [];
  const add = (kind: Effect['kind'] | undefined, { start, line }: Node | Call | Statement) =>
    kind && effects.push({ kind, start, line });
  for (const call of file.calls) add(effectOf(call, file), call);
  if (file.nodes.some(({ text }) => text === 'Process')) {
    for (const statement of file.statements) add(toolSetBy(statement, file), statement);
  }
  // Where tests skip without it, what lies under the home directory is a dependency.
  if (!gates.some(({ on }) => on === 'dependency')) {
    for (const node of file.nodes) if (HOME.test(node.text)) add('machine-path', node);
  }
  return effects;
}

function effectOf(call: Call, file: SwiftFile): Effect['kind'] | undefined {
  const { name, receiver, args } = call;
  if (FAKE_CLOCK.test(name)) return 'fake-timers';
  if (sleepOf(call) >= MIN_WAIT_MS) return 'wait';
  if (SPAWNS.test(name) || (receiver === 'Process' && name === 'run')) {
    return toolAmong(
      args.flatMap(({ value }) => value),
      file,
    );
  }
  const path = pathReadBy(call);
  return path && file.trail(path).some((node) => MACHINE_PATH.test(stringOf(node) ?? '')) ? 'machine-path' : undefined;
}

/** In milliseconds; 0 for any other call, and for a time that is not written out. */
function sleepOf({ name, receiver, args: [first] }: Call): number {
  if (!/^u?sleep$/.test(name) || !/^(?:Task|Thread|Darwin|Glibc|Foundation)$/.test(receiver ?? 'Foundation') || !first)
    return 0;
  const duration = first.label === 'for' ? callAt(first.value.findLast(isMember)) : undefined;
  const amount = numberOf(duration ? duration.args[0]?.value : first.value) ?? 0;
  return amount * (MS_PER_UNIT.get(duration?.name ?? first.label ?? name) ?? 0);
}

/** `process.executableURL = …`, or `process.arguments = …` when the program is `env` or a shell. */
function toolSetBy({ nodes, block }: Statement, file: SwiftFile): Effect['kind'] | undefined {
  const at = nodes.findIndex(({ text }) => text === '=');
  const property = nodes[at - 1];
  if (!property || !isMember(property) || !/^(?:executableURL|launchPath|arguments)$/.test(property.text))
    return undefined;
  const isHandedOn =
    property.text !== 'arguments' || flatten(block.children).some((node) => isLauncher(stringOf(node)));
  return isHandedOn ? toolAmong(nodes.slice(at + 1), file) : undefined;
}

function toolAmong(command: Node[], file: SwiftFile): Effect['kind'] | undefined {
  const words = file.trail(command).flatMap((node) => stringOf(node) ?? []);
  return toolOf(words.find((word) => !isLauncher(word) && !word.startsWith('-')) ?? '');
}

function isLauncher(program: string | undefined): boolean {
  return /^(?:\/usr)?\/bin\/(?:env|xcrun|(?:ba|z)?sh)$/.test(program ?? '');
}
