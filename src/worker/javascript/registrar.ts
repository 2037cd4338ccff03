import type { Block } from '../../shared/facts.js';
import type { Node } from '../parse/tree.js';
import type { Name, Script } from './file.js';
import { CALLABLE_RUNNERS, runnerOf } from './libraries.js';
import type { Binding } from './scope.js';
import { argumentsOf, isFunction, returnsOf } from './syntax.js';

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
  /** It adds to the title that it is given. */
  retitles?: boolean;
  /** QUnit's `test.each` and `test.if` take their table or condition after the title. */
  takes?: 'tables' | 'conditions';
  /** It is no known runner's, so the linker decides. `presumed`: imported under the name of a test function. */
  imported?: Omit<NonNullable<Block['via']>, 'target'>;
}

/** Functions of this file that wrap a registrar, and the callbacks of the tests found so far. */
export interface TestRegistry {
  wrappers: Map<Node, Pick<Registrar, 'kind' | 'skipped' | 'retitles'>>;
  testBodies: Set<Node>;
  /** Those of them that must fail. */
  failingBodies: Set<Node>;
  /** The callback of each set-up hook, and the `node` of the suite or file that it serves. */
  setups: { body: Node; node: Node }[];
  holdings: Map<Binding, Held>;
}

const KINDS = new Map<string, Block['kind']>([
  ...['it', 'test', 'specify', 'xit', 'xtest', 'xspecify', 'fit'].map((name) => [name, 'test'] as const),
  ...['describe', 'suite', 'context', 'xdescribe', 'xcontext', 'fdescribe'].map((name) => [name, 'suite'] as const),
  ...['before', 'beforeEach', 'beforeAll', 'suiteSetup'].map((name) => [name, 'setup'] as const),
  ...['after', 'afterEach', 'afterAll', 'teardown', 'suiteTeardown'].map((name) => [name, 'teardown'] as const),
]);
const SKIPS = new Set(['skip', 'todo', 'fixme', 'ignore']);
const NEUTRAL = new Set(
  'concurrent sequential serial parallel shuffle always effect live scoped scopedLive'.split(' '),
);
const MUST_FAIL = new Set(['failing', 'fails', 'fail']);
const TABLES = new Set(['each', 'for']);
const CONDITIONS = new Set(['skipIf', 'runIf', 'if', 'todoIf']);
const FACTORIES = new Set([...TABLES, ...CONDITIONS, 'extend', 'failingIf', 'prop']);
const MODIFIERS = new Set([...FACTORIES, ...SKIPS, ...MUST_FAIL, ...NEUTRAL, ...KINDS.keys(), 'only']);
const QUNIT_TAKES = new Map<string, Registrar['takes']>([
  ['each', 'tables'],
  ['if', 'conditions'],
]);
const EACH_MODULE = /^(?:jest|mocha)-each$/;
/** Nested conditionals are followed this deep, which also ends the cycle of `x = ready ? x : y`. */
const MAX_CHOICES = 4;
/** What helpers usually call the context of ava, tap and node:test. */
export const CONTEXT_NAME = /^(?:t\d?|tt|st|ct|sub|subtest|tap)$/;

export function registrarOf(name: Name, script: Script, registry: TestRegistry, depth = 0): Registrar | undefined {
  const { from, path, binding, root } = name;
  const [first = ''] = path;
  const start = (kind: Block['kind'] | undefined, used: number, more?: Partial<Registrar>): Registrar | undefined =>
    kind && modify({ kind, skipped: false, focused: false, tables: [], conditions: [], ...more }, name, used);

  // Unexpected's `expect.it('to be', 0)` makes a matcher.
  if (name.written === 'expect') return undefined;
  if (from === 'global') {
    if (first === 'QUnit') return ofQUnit(name, 1);
    return byName(name, first === 'Deno' ? 1 : 0);
  }
  if (from === 'import') {
    const runner = runnerOf(name.module);
    if (runner === 'uvu' && first === 'suite') return path[1] === '()' ? start('test', 2) : undefined;
    if (runner === 'qunit') return ofQUnit(name, 0);
    if (EACH_MODULE.test(name.module)) return ofEach(name);
    if (runner === 'lab') return path[2] === 'experiment' ? start('suite', 3) : byName(name, 2);
    if (runner) return byName(name, 0) ?? (CALLABLE_RUNNERS.has(runner) ? start('test', 0) : undefined);
    if (first === 'mergeTests' && path[1] === '()') return start('test', 2);
    const byItsName = byName(name, 0) ?? start(KINDS.get(name.written), 0) ?? start(KINDS.get(name.written), 1);
    if (byItsName) return { imported: { presumed: true }, ...byItsName };
    const imported = { presumed: false };
    // `itIf(condition)(…)` registers whatever the function returns.
    const curried = path.indexOf('()') + 1;
    return (
      start('test', 0, { imported }) ??
      start('test', 1, { imported }) ??
      (curried > 0 && curried <= 2 ? start('test', curried, { imported }) : undefined)
    );
  }
  if (from === 'parameter' && binding) {
    const isContext =
      (binding.index === 0 && registry.testBodies.has(binding.scope)) || CONTEXT_NAME.test(binding.name);
    if (isContext || (binding.name === 'hooks' && /^(?:before|after)/.test(first))) return byName(name, 0);
    // A suite wrapper hands its callback `it`, or an object that has it, and that may be a wrapper too.
    const isWhole = binding.path.length === 0;
    if (isWhole && /^(?:it|test|describe)$/.test(binding.name))
      return start(KINDS.get(binding.name), 0, { retitles: true });
    const handed = !isWhole || first === 'it' || first === 'describe' ? byName(name, 0) : undefined;
    return handed && { ...handed, retitles: true };
  }
  const inline = registry.wrappers.get(root);
  if (inline) return start(inline.kind, 0, inline);
  if (root.type === 'ternary_expression') {
    if (depth > MAX_CHOICES) return undefined;
    const [condition, ...branches] = root.children;
    const options = branches.map((branch) => registrarOf(script.nameOf(branch), script, registry, depth + 1));
    const chosen = options.find((option) => option && !option.skipped);
    return chosen && condition && modify({ ...chosen, conditions: [...chosen.conditions, condition] }, name, 0);
  }
  if (!binding) return undefined;
  const held = heldBy(binding, script, registry);
  const { values, choice } = held;
  const wrapper = held.wrapper && registry.wrappers.get(held.wrapper);
  if (wrapper) return start(wrapper.kind, 0, wrapper);
  if (first === '()' && values.length === 1) {
    const returned = registrarReturnedBy(values[0] as Node, script, registry, depth);
    const conditions = argumentsOf(name.calls[0] as Node).slice(0, 1);
    return returned && modify({ ...returned, conditions: returned.conditions.length > 0 ? conditions : [] }, name, 1);
  }
  return choice && modify({ ...choice, conditions: [root] }, name, 0);
}

/** What a variable is given. It is asked for each call on the variable, and the variable may have as many values. */
interface Held {
  values: Node[];
  /** The runner's function among several values: `let run = it; if (slow) run = it.skip;`. */
  choice: Registrar | undefined;
  /** The first of the values that is a wrapper, as of when `wrapperCount` wrappers were known. */
  wrapper?: Node;
  wrapperCount: number;
}

function heldBy(binding: Binding, script: Script, registry: TestRegistry): Held {
  let held = registry.holdings.get(binding);
  if (!held) {
    const values = binding.values.map(({ node }) => script.valueOf(node));
    const options = values.length > 1 ? values.map((value) => script.nameOf(value)) : [];
    const choice = options
      .filter((option) => option.from === 'global' || runnerOf(option.module))
      .map((option) => registrarOf(option, script, registry))
      .find((option) => option && !option.skipped);
    held = { values, choice, wrapperCount: 0 };
    registry.holdings.set(binding, held);
  }
  if (held.wrapperCount !== registry.wrappers.size) {
    held.wrapper = held.values.find((value) => registry.wrappers.has(value));
    held.wrapperCount = registry.wrappers.size;
  }
  return held;
}

/** What a function such as `(condition) => (condition ? it : it.skip)` gives. */
export function registrarReturnedBy(
  fn: Node,
  script: Script,
  registry: TestRegistry,
  depth = 0,
): Registrar | undefined {
  if (!isFunction(fn) || depth > MAX_CHOICES) return undefined;
  const options = returnsOf(fn)
    .map((value) => registrarOf(script.nameOf(value), script, registry, depth + 1))
    .filter((option) => option?.imported?.presumed !== false && (option?.kind === 'test' || option?.kind === 'suite'));
  const chosen = options.find((option) => !option?.skipped);
  return chosen && options.length > 1 ? { ...chosen, conditions: [fn] } : chosen;
}

function ofQUnit(name: Name, index: number): Registrar | undefined {
  const takes = QUNIT_TAKES.get(name.path.at(-1) ?? '');
  const path = takes ? name.path.slice(0, -1) : name.path;
  const word = path[index] ?? '';
  if (word === 'hooks') return byName(name, index + 1);
  if (!/^(?:module|test|skip|todo|only)$/.test(word)) return undefined;
  const kind = word === 'module' ? 'suite' : 'test';
  const base = { kind, skipped: false, focused: false, tables: [], conditions: [], takes } satisfies Registrar;
  return modify(base, { ...name, path }, kind === 'suite' ? index + 1 : index);
}

/** `each(table).it(…)`. */
function ofEach(name: Name): Registrar | undefined {
  const [call] = name.calls;
  const registrar = call && byName(name, name.path.indexOf('()') + 1);
  return registrar && { ...registrar, tables: argumentsOf(call).slice(0, 1) };
}

function byName(name: Name, index: number): Registrar | undefined {
  const word = name.path[index] ?? '';
  const kind = KINDS.get(word);
  const focused = word === 'fit' || word === 'fdescribe';
  return kind && modify({ kind, skipped: word.startsWith('x'), focused, tables: [], conditions: [] }, name, index + 1);
}

/** Applies the rest of the chain. A property that is no modifier (`test.step`, `test.use`) registers nothing. */
function modify(base: Registrar, { path, calls }: Name, from: number): Registrar | undefined {
  // The first step rules out most calls, before anything is copied.
  if (from < path.length && !MODIFIERS.has(path[from] as string)) return undefined;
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
