import type { Block } from '../facts.js';
import type { Node } from '../tree.js';
import { CALLABLE_RUNNERS, runnerOf } from './libraries.js';
import type { Name, Script } from './script.js';
import { argumentsOf } from './syntax.js';

/** A function that registers blocks, with what its modifiers have added. */
export interface Registrar {
  kind: Block['kind'];
  skipped: boolean;
  focused: boolean;
  /** The runner expects it to fail, and fails it if it does not. */
  mustFail?: boolean;
  /** The arguments of `.each` and `.for`. */
  tables: Node[];
  /** The conditions of `.skipIf` and the like. */
  conditions: Node[];
  /** It starts at an import that is no known runner. `presumed`: under the name of a test function. */
  imported?: { presumed: boolean };
}

/** Functions of this file that wrap a registrar, and the callbacks of the tests found so far. */
export interface Known {
  wrappers: Map<Node, Pick<Registrar, 'kind' | 'skipped'>>;
  testBodies: Set<Node>;
  /** Those of them that must fail. */
  failingBodies: Set<Node>;
  /** The callback of each set-up hook, and the `node` of the suite or file that it serves. */
  setups: { body: Node; node: Node }[];
}

const KINDS = new Map<string, Block['kind']>([
  ...['it', 'test', 'specify', 'xit', 'xtest', 'xspecify', 'fit'].map((name) => [name, 'test'] as const),
  ...['describe', 'suite', 'context', 'xdescribe', 'xcontext', 'fdescribe'].map((name) => [name, 'suite'] as const),
  ...['before', 'beforeEach', 'beforeAll', 'suiteSetup'].map((name) => [name, 'setup'] as const),
  ...['after', 'afterEach', 'afterAll', 'teardown', 'suiteTeardown'].map((name) => [name, 'teardown'] as const),
]);
const SKIPS = new Set(['skip', 'todo', 'fixme', 'ignore']);
const NEUTRAL = new Set('concurrent sequential serial parallel shuffle always effect live'.split(' '));
const MUST_FAIL = new Set(['failing', 'fails', 'fail']);
const TABLES = new Set(['each', 'for']);
const CONDITIONS = new Set(['skipIf', 'runIf', 'if', 'todoIf']);
const FACTORIES = new Set([...TABLES, ...CONDITIONS, 'extend', 'failingIf', 'prop']);
/** Nested conditionals are followed this deep, which also ends the cycle of `x = ready ? x : y`. */
const MAX_CHOICES = 4;
/** What helpers usually call the context of ava, tap and node:test. */
export const CONTEXT_NAME = /^(?:t\d?|tt|st|ct|sub|subtest|tap)$/;

export function registrarOf(name: Name, script: Script, known: Known, depth = 0): Registrar | undefined {
  const { from, path, binding, root } = name;
  const [first = ''] = path;
  const start = (kind: Block['kind'] | undefined, used: number, more: Partial<Registrar> = {}): Registrar | undefined =>
    kind && modify({ kind, skipped: false, focused: false, tables: [], conditions: [], ...more }, name, used);

  // Unexpected's `expect.it('to be', 0)` makes a matcher.
  if (name.written === 'expect') return undefined;
  if (from === 'global') {
    if (first === 'Deno' || first === 'QUnit') return path[1] === 'module' ? start('suite', 2) : byName(name, 1);
    return byName(name, 0);
  }
  if (from === 'import') {
    const runner = runnerOf(name.module);
    if (runner === 'uvu' && first === 'suite') return path[1] === '()' ? start('test', 2) : undefined;
    if (runner === 'lab') return path[2] === 'experiment' ? start('suite', 3) : byName(name, 2);
    if (runner) return byName(name, 0) ?? (CALLABLE_RUNNERS.has(runner) ? start('test', 0) : undefined);
    if (first === 'mergeTests' && path[1] === '()') return start('test', 2);
    const byItsName = byName(name, 0) ?? start(KINDS.get(name.written), 0) ?? start(KINDS.get(name.written), 1);
    if (byItsName) return { imported: { presumed: true }, ...byItsName };
    const imported = { presumed: false };
    return start('test', 0, { imported }) ?? start('test', 1, { imported });
  }
  if (from === 'parameter' && binding) {
    const isContext = (binding.index === 0 && known.testBodies.has(binding.scope)) || CONTEXT_NAME.test(binding.name);
    if (binding.path.length > 0 || isContext) return byName(name, 0);
    // A suite wrapper hands its callback `it`, or an object that has it.
    if (/^(?:it|test|describe)$/.test(binding.name)) return start(KINDS.get(binding.name), 0);
    return first === 'it' || first === 'describe' ? byName(name, 0) : undefined;
  }
  if (root.type === 'ternary_expression') {
    if (depth > MAX_CHOICES) return undefined;
    const [condition, ...branches] = root.children;
    const options = branches.map((branch) => registrarOf(script.nameOf(branch), script, known, depth + 1));
    const chosen = options.find((option) => option && !option.skipped);
    return chosen && condition && modify({ ...chosen, conditions: [...chosen.conditions, condition] }, name, 0);
  }
  const values = binding?.values.map(({ node }) => script.valueOf(node)) ?? [];
  const wrapper = values.map((value) => known.wrappers.get(value)).find(Boolean);
  if (wrapper) return start(wrapper.kind, 0, wrapper);
  // `let run = it; if (slow) run = it.skip;`
  const options = values.length > 1 ? values.map((value) => script.nameOf(value)) : [];
  const choice = options
    .filter((option) => option.from === 'global' || runnerOf(option.module))
    .map((option) => registrarOf(option, script, known))
    .find((option) => option && !option.skipped);
  return choice && modify({ ...choice, conditions: [root] }, name, 0);
}

function byName(name: Name, index: number): Registrar | undefined {
  const word = name.path[index] ?? '';
  const kind = KINDS.get(word);
  const focused = word === 'fit' || word === 'fdescribe';
  return kind && modify({ kind, skipped: word.startsWith('x'), focused, tables: [], conditions: [] }, name, index + 1);
}

/** Applies the rest of the chain. A property that is no modifier (`test.step`, `test.use`) registers nothing. */
function modify(base: Registrar, { path, calls }: Name, from: number): Registrar | undefined {
  const registrar = { ...base, tables: [...base.tables], conditions: [...base.conditions] };
  let call = path.slice(0, from).filter((step) => step === '()').length;
  for (let index = from; index < path.length; index++) {
    const step = path[index] as string;
    if (FACTORIES.has(step) && path[++index] === '()') {
      const given = argumentsOf(calls[call++] as Node).slice(0, 1);
      if (TABLES.has(step)) registrar.tables.push(...given);
      if (CONDITIONS.has(step)) registrar.conditions.push(...given);
    } else if (SKIPS.has(step)) registrar.skipped = true;
    else if (MUST_FAIL.has(step)) registrar.mustFail = true;
    else if (step === 'only') registrar.focused = true;
    else if (KINDS.has(step) && step !== 'context') registrar.kind = KINDS.get(step) as Block['kind'];
    else if (!NEUTRAL.has(step)) return undefined;
  }
  return registrar;
}
