import type { Effect } from '../../shared/facts.js';
import { MACHINE_PATH, toolOf } from '../analysis/effects.js';
import { childOfType, find, type Node } from '../parse/tree.js';
import type { Call, Script } from './file.js';
import { FS_MODULE } from './libraries.js';
import { mockKindOf } from './mocks.js';
import { pathPieces } from './path-pieces.js';
import { operatorOf, templateParts, wrapped } from './syntax.js';

const SPAWNING_MODULE = /^(?:child_process|execa|cross-spawn|zx|tinyexec|nano-spawn|shelljs)$/;
const FAKE_TIMERS = /(?:^|\.)(?:useFakeTimers|timers\.enable|clock\.install|FakeTime)$/;
/** A shorter timer only yields to the event loop. */
const MIN_WAIT_MS = 10;

/** What a file does to the world outside the process. `mocked` lists the modules that it replaces. */
export function findEffects(script: Script, mocked: string[]): Effect[] {
  const effects: Effect[] = [];
  const add = (kind: Effect['kind'] | undefined, { start }: Node): unknown =>
    kind && effects.push({ kind, start, line: script.source.lineAt(start) });

  for (const call of script.calls) add(effectOf(call, script, mocked), call.node);
  const homeReads = [...script.nodes('call_expression'), ...script.nodes('member_expression')].filter((node) =>
    readsHome(node, script),
  );
  if (homeReads.length > 0 && !mocked.includes('os') && !redirectsHome(script)) {
    for (const node of homeReads) add('machine-path', node);
  }
  for (const node of [...script.nodes('import_statement'), ...script.nodes('call_expression')]) {
    const specifier = script.loadedModule(node) ?? script.stringOf(childOfType(node, 'string')) ?? '';
    if (/fixture|(?<!package)\.json$/i.test(specifier)) add('fixture-import', node);
  }
  return effects;
}

export function readsHome(node: Node, script: Script): boolean {
  if (node.type === 'call_expression') return script.call(node).name === 'homedir';
  return (
    node.type === 'member_expression' &&
    node.end - node.start < 30 &&
    /^process\.env\.(?:HOME|USERPROFILE)$/.test(script.text(node))
  );
}

function redirectsHome(script: Script): boolean {
  const replaces = (call: Call): boolean =>
    (call.name === 'stubEnv' || mockKindOf(call) === 'stub') &&
    call.args.some((arg) => /^(?:HOME|USERPROFILE|homedir)$/.test(script.stringOf(arg) ?? ''));
  const assigns = ({ children: [left] }: Node): boolean => /\.(?:HOME|USERPROFILE|homedir)$/.test(script.text(left));
  return script.calls.some(replaces) || script.nodes('assignment_expression').some(assigns);
}

function effectOf(call: Call, script: Script, mocked: string[]): Effect['kind'] | undefined {
  const { callee, args } = call;
  if (mocked.includes(callee.module) && callee.module) return undefined;
  if (callee.module === 'simple-git' && callee.calls.length === 0) return 'git';
  if (spawns(call, script)) return toolOf(commandOf(args[0], script));
  if (FS_MODULE.test(callee.module) && args[0]) {
    return MACHINE_PATH.test(pathPieces(args[0], script)?.[0] ?? '') ? 'machine-path' : undefined;
  }
  if (FAKE_TIMERS.test(call.chain) || /fake-timers|^lolex$/.test(callee.module)) return 'fake-timers';
  return waits(call, script) ? 'wait' : undefined;
}

function spawns({ callee, chain }: Call, script: Script): boolean {
  const { module, path, calls } = callee;
  if (SPAWNING_MODULE.test(module)) return calls.length === 0 || path.at(-1) === '()';
  if (callee.from === 'global') return /^(?:Bun\.(?:spawn|spawnSync|\$)|Deno\.run)$/.test(chain);
  const promisified = module === 'util' && path.at(-1) === '()' && calls[0] ? script.call(calls[0]).args[0] : undefined;
  return promisified !== undefined && SPAWNING_MODULE.test(script.nameOf(promisified).module);
}

/** The start of a command line, as far as it is written out. */
function commandOf(expression: Node | undefined, script: Script): string {
  const node = expression && script.valueOf(expression);
  if (node?.type === 'array') return script.stringOf(node.children[0]) ?? '';
  if (node?.type === 'binary_expression') {
    // `process.env.PYTHON ?? 'python3'` names its tool last.
    return script.stringOf(node.children[operatorOf(node, script.source) === '+' ? 0 : 1]) ?? '';
  }
  if (node?.type !== 'template_string') return script.stringOf(node) ?? '';
  return templateParts(node, script.source)
    .map((part) => (typeof part === 'string' ? part : (script.stringOf(part) ?? '_')))
    .join('');
}

function waits({ node, callee, name, args: [first, second] }: Call, script: Script): boolean {
  const lasts = (delay: Node | undefined): boolean => (script.numberOf(delay) ?? 0) >= MIN_WAIT_MS;
  if (callee.module === 'timers/promises' || /^(?:sleep|delay|wait|waitForTimeout)$/.test(name)) return lasts(first);
  if (name !== 'setTimeout' || callee.from !== 'global' || !first || !lasts(second)) return false;
  // A timer that is kept to be cleared, or that fails the test, is a deadline: nothing waits for it.
  const kept = /^(?:variable_declarator|assignment_expression)$/.test(wrapped(node).parent?.type ?? '');
  return (
    !kept &&
    !find(first, (part) => part.type === 'throw_statement' || /^(?:reject|fail|Error)$/.test(script.text(part)))
  );
}
