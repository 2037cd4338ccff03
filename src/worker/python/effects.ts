import type { Effect } from '../../shared/facts.js';
import { MACHINE_PATH, MIN_WAIT_MS, toolOf } from '../analysis/effects.js';
import type { Node } from '../parse/tree.js';
import type { Script } from './file.js';
import { mockFunctionOf } from './mocks.js';
import { argumentsOf, SEQUENCES, unquoted } from './syntax.js';

const SPAWNS =
  /^(?:subprocess\.(?:run|call|check_\w+|Popen|get\w*output)|os\.(?:system|popen)|asyncio\.create_subprocess_\w+)$/;
const OPENS = /^(?:open|io\.open|os\.(?:listdir|scandir|walk|chdir))$/;
const FAKE_TIMERS = /^(?:freezegun\.freeze_time|time_machine\.travel)$/;

/** What a file does to the world outside the process. */
export function findEffects(script: Script): Effect[] {
  const replaced = replacedNames(script);
  const isReplaced = (name: RegExp): boolean => replaced.some((text) => name.test(text));
  const effectOf = (node: Node): Effect['kind'] | undefined => {
    const name = script.called(node);
    const [first] = argumentsOf(node);
    if (readsHome(node, script))
      return isReplaced(/\b(?:HOME|USERPROFILE|home|expanduser)\b/) ? undefined : 'machine-path';
    if (SPAWNS.test(name)) return isReplaced(/\bsubprocess\b/) ? undefined : toolOf(commandOf(first, script));
    if (name === 'git.Repo' || name.startsWith('git.Repo.init')) return 'git';
    if (OPENS.test(name) && MACHINE_PATH.test(script.stringOf(first) ?? '')) return 'machine-path';
    if (FAKE_TIMERS.test(name) || /\bsleep\b/.test(replacedBy(node, script))) return 'fake-timers';
    const sleeps = /^(?:time|asyncio|trio|anyio|gevent)\.sleep$/.test(name);
    return sleeps && (script.numberOf(first) ?? 0) >= MIN_WAIT_MS / 1000 ? 'wait' : undefined;
  };
  const imports = script
    .nodes('import_from_statement')
    .filter(({ children }) => /fixture/.test(script.text(children[0])));
  const found = [
    ...[...script.nodes('call'), ...script.nodes('subscript')].map((node) => ({ node, kind: effectOf(node) })),
    ...imports.map((node) => ({ node, kind: 'fixture-import' as const })),
  ];
  return found.flatMap(({ node: { start }, kind }) => (kind ? { kind, start, line: script.source.lineAt(start) } : []));
}

export function readsHome(node: Node, script: Script): boolean {
  if (node.type !== 'call' && node.type !== 'subscript') return false;
  const { qualified } = script.nameOf(node.children[0] as Node);
  if (qualified === 'pathlib.Path.home') return true;
  const given = script.stringOf(node.type === 'call' ? argumentsOf(node)[0] : node.children[1]) ?? '';
  if (qualified === 'os.path.expanduser') return given.startsWith('~');
  return /^os\.(?:environ(?:\.get)?|getenv)$/.test(qualified) && /^(?:HOME|USERPROFILE)$/.test(given);
}

/** The arguments of a call that patches something, as written. */
function replacedBy(call: Node, script: Script): string {
  if (call.type !== 'call') return '';
  const callee = script.calleeOf(call);
  const patches = mockFunctionOf(callee).startsWith('patch') || callee.binding?.name === 'monkeypatch';
  return patches ? script.text(call.children[1]) : '';
}

function replacedNames(script: Script): string[] {
  const patched = script.nodes('call').map((call) => replacedBy(call, script));
  const assigned = script.nodes('assignment').map(({ children: [target] }) => script.text(target));
  return [...patched.filter(Boolean), ...assigned.filter((target) => target.startsWith('os.environ'))];
}

/** The start of a command line, as far as it is written out. `sys.executable` is no other program. */
function commandOf(expression: Node | undefined, script: Script): string {
  const node = expression && script.valueOf(expression);
  if (node && (SEQUENCES.has(node.type) || node.type === 'binary_operator')) {
    const [first] = node.children;
    return script.stringOf(first && SEQUENCES.has(first.type) ? first.children[0] : first) ?? '';
  }
  return node?.type === 'string' ? unquoted(script.text(node)) : '';
}
