/**
 * Works out what each test and helper depends on, by following the variables of its file. A variable brings in its
 * values and, if it can be changed, all the code that may have touched it before. The linker follows the rest.
 */
import { groupBy, memoize } from '../../shared/collections.js';
import type { Block, Definition, Facts, Reach, TargetId, TestReach } from '../../shared/facts.js';
import { WRITERS } from '../../shared/facts.js';
import { contains, firstFrom, type Range, touching } from '../../shared/ranges.js';
import type { Check } from './checks.js';
import { localSubjectsOf, subjectsOf } from './subjects.js';
import type { FileFacts, FileUses, Meaning, Use, Variable, Writer } from './uses.js';

/** A test, a hook or a variable's value, with all that is nested in it. */
interface Region extends Range {
  block?: Block;
  owners: Variable[];
}

/** A test that needs more of its file than this is given up on, which keeps a large file linear. */
const MAX_RANGES = 300;
const BEFORE_EACH = /^[^\n]*(?:beforeEach|\bsetUp\(|SetUp\(|setup_method|\bsetup\(|autouse(?![^\n]*scope))/;
/** A hook that changes how assertions compare is part of each assertion. */
const EXTENDS_ASSERTIONS = /\b(?:expect\.(?:extend|add\w+)|jasmine\.add\w+|chai\.use|addMatchers)\b/;

/** Sets `reach` on each test, and on each definition of a file without tests. Returns what the whole file runs. */
export function recordReach(
  file: FileUses,
  facts: FileFacts,
  definitions: Definition[],
): Pick<Facts, 'loading' | 'hooks'> {
  const graph = new FileGraph(file, facts);
  const tests = facts.blocks.filter(({ kind }) => kind === 'test');
  for (const test of tests) test.reach = graph.reachOfTest(test);
  if (tests.length === 0) for (const definition of definitions) definition.reach = graph.reachOfHelper(definition);
  return graph.reachOfFile();
}

/** The uses that some ranges lead to. */
class Closure {
  readonly ranges = new Set<Range>();
  readonly uses: Use[] = [];
  readonly kinds = new Set<Meaning['is']>();
  /** Whether any use calls the variable. */
  readonly variables = new Map<Variable, boolean>();

  constructor(
    private readonly usesIn: (range: Range) => Use[],
    private readonly isLive: (value: Range) => boolean,
  ) {}

  get isUnknown(): boolean {
    return this.kinds.has('unknown') || this.ranges.size > MAX_RANGES;
  }

  add(start: Range[], ignored?: Meaning['is']): this {
    const pending = [...start];
    for (let range = pending.pop(); range && !this.isUnknown; range = pending.pop()) {
      if (this.ranges.has(range)) continue;
      this.ranges.add(range);
      for (const use of this.usesIn(range)) {
        const { meaning } = use;
        if (meaning.is === ignored) continue;
        this.uses.push(use);
        this.kinds.add(meaning.is);
        if (meaning.is !== 'variable') continue;
        const { variable } = meaning;
        const wasCalled = this.variables.get(variable);
        this.variables.set(variable, use.called || wasCalled === true);
        if (wasCalled !== undefined) continue;
        for (const value of variable.values) if (!contains(range, value) && this.isLive(value)) pending.push(value);
      }
    }
    return this;
  }

  toReach(): Reach {
    const writers = new Set<Writer>();
    const [imports, automocked, libraries] = [new Set<TargetId>(), new Set<TargetId>(), new Set<string>()];
    for (const { meaning } of this.uses) {
      if (meaning.is === 'import') imports.add(meaning.target);
      else if (meaning.is === 'state') writers.add(meaning.changedBy);
      else if (meaning.is === 'foreign-method') writers.add('imports');
      else if (meaning.is === 'automock') automocked.add(meaning.target);
      else if (meaning.is === 'library' || meaning.is === 'runner') libraries.add(meaning.name);
    }
    return {
      imports: [...imports],
      automocked: [...automocked],
      libraries: [...libraries],
      changedBy: WRITERS.findLast((writer) => writers.has(writer)),
    };
  }
}

class FileGraph {
  readonly #uses: Use[];
  readonly #regions: Region[] = [];
  readonly #suites: Block[];
  readonly #mentions = new Map<Variable, Set<Region>>();
  /** By suite, the uses that lie in no region. They run as the file is loaded. */
  readonly #loose: Map<Range, Use[]>;
  readonly #file: Range;
  readonly #members: Map<Range, Region[]>;

  constructor(
    { uses, variables }: FileUses,
    private readonly facts: FileFacts,
  ) {
    this.#uses = uses.sort((a, b) => a.start - b.start);
    this.#file = { start: 0, end: facts.source.text.length };
    this.#suites = facts.blocks.filter(({ kind }) => kind === 'suite');
    this.#findRegions(variables);
    const loose: Use[] = [];
    for (const use of uses) {
      const region = this.#regionAt(use.start);
      if (!region) loose.push(use);
      else if (use.meaning.is === 'variable') this.#mention(use.meaning.variable, region);
    }
    this.#loose = groupBy(loose, ({ start }) => this.#scopesAt(start).at(-1) as Range);
    this.#members = groupBy(this.#regions, ({ start }) => this.#scopesAt(start).at(-1) as Range);
  }

  reachOfTest(test: Block): TestReach | undefined {
    const region = this.#regionAt(test.start);
    // A test inside a function or another test gets values from callers that may be anywhere.
    if (region?.block !== test || region.start !== test.start || region.owners.length > 0) return undefined;
    // A test that can only call `fail()` is a placeholder, and passes nothing off as tested.
    const written = this.#checksIn(test);
    if (written.length > 0 && written.every(({ isMarker }) => isMarker)) return undefined;
    const scope = this.#scopeAt(region);
    const own = this.#closureFor(region).add([region]);
    if (own.isUnknown || own.kinds.has('environment')) return undefined;
    const checks = subjectsOf(own, this.#usesIn(test), test, this.facts);
    const modules = [...own.variables].filter(([{ kind }]) => kind === 'module');
    // A mocked module that the test only looks at was called by something else.
    if (modules.length > 0 && !modules.some(([, called]) => called)) return undefined;
    // Only a library or a helper can explain a method that nothing here defines.
    if (own.kinds.has('foreign-method') && !(['import', 'library'] as const).some((kind) => own.kinds.has(kind))) {
      return undefined;
    }
    const typeUses = own.uses.map(({ meaning }) => meaning).filter((meaning) => meaning.is === 'type');
    const types = [...new Set(typeUses.map(({ specifier }) => specifier))];
    own.add(scope.loading, own.kinds.has('outer-parameter') ? undefined : 'environment');
    const reach = this.#withWriters(own, region);
    // The test may call a function that a hook got from a function of this file.
    const fromHooks = new Map([...own.variables].filter(([variable]) => scope.setup.variables.has(variable)));
    if (reach && !checks.some(({ line }) => line)) checks.unshift(...localSubjectsOf(fromHooks, this.facts));
    return reach && Object.assign(reach, { checks, types, setup: scope.setupReach });
  }

  reachOfHelper(definition: Definition): Reach | undefined {
    const region = this.#regionAt(definition.start);
    if (!region || !contains(definition, region)) return undefined;
    const own = this.#closureFor(region).add([region]);
    for (const owner of region.owners) own.variables.set(owner, false);
    const reach = this.#withWriters(own, region);
    const kinds = [...own.variables.keys()].filter((each) => this.#outlives(each)).map(({ kind }) => kind);
    if (reach && kinds.includes('fixture')) reach.changedBy ??= 'hooks';
    if (reach && kinds.includes('object')) reach.changedBy = 'setup-files';
    return reach;
  }

  reachOfFile(): Pick<Facts, 'loading' | 'hooks'> {
    const loading = this.#closureFor(this.#file).add([this.#file], 'environment');
    return {
      loading: loading.isUnknown ? undefined : loading.toReach(),
      hooks: this.#scopeOf(this.#file).setupReach,
    };
  }

  /** Adds the code that may have changed a variable of the closure before `root` reads it. */
  #withWriters(own: Closure, root: Region): Reach | undefined {
    const { hooks, setup } = this.#scopeAt(root);
    const isFresh = ({ kind, values }: Variable): boolean =>
      kind === 'fixture' || values.some((value) => contains(root, value) || this.#isRemadeIn(value, hooks));
    const addWriters = (variable: Variable, fresh: boolean): void => {
      for (const region of this.#mentions.get(variable) ?? []) {
        if (own.isUnknown) return;
        const isEarlier = !fresh && (!region.block || !root.block || region.start < root.start);
        const isInSetup = hooks.includes(region) || setup.isUnknown || this.#isRunBy(setup, region);
        if (own.ranges.has(region) || !(isEarlier || isInSetup)) continue;
        own.add([region]);
        // Whoever holds this value, or calls this function, can reach the variable through it.
        for (const owner of region.owners) addWriters(owner, fresh);
      }
    };
    for (const variable of own.variables.keys()) {
      if (/^(?:object|fixture|module)$/.test(variable.kind)) addWriters(variable, isFresh(variable));
    }
    return own.isUnknown || own.kinds.has('environment') ? undefined : own.toReach();
  }

  #checksIn(range: Range): Check[] {
    return touching(this.facts.checks, range).filter(({ node }) => contains(range, node));
  }

  #isRemadeIn(value: Range, hooks: Region[]): boolean {
    const hook = this.#regionAt(value.start);
    if (hook?.block?.kind !== 'setup' || !hooks.includes(hook)) return false;
    return BEFORE_EACH.test(this.facts.source.text.slice(hook.start, hook.start + 200));
  }

  #isRunBy(closure: Closure, region: Region): boolean {
    return closure.ranges.has(region) || region.owners.some((owner) => closure.variables.has(owner));
  }

  /** Whether a variable is declared outside every function. */
  #outlives(variable: Variable): boolean {
    return variable.values.length === 0 || this.#outerVariables.has(variable);
  }

  readonly #outerVariables = new Set<Variable>();

  /** The hooks and the other code that run for every test of the suite that a region lies in. */
  #scopeAt(region: Region) {
    return this.#scopeOf(this.#scopesAt(region.start).at(-1) as Range);
  }

  readonly #scopeOf = memoize((suite: Range) => {
    const scopes = suite === this.#file ? [suite] : this.#scopesAt(suite.start);
    const members = scopes.flatMap((scope) => this.#members.get(scope) ?? []);
    const hooks = members.filter(({ block }) => block && block.kind !== 'test');
    const evaluated = members.filter(
      (region) =>
        region.owners.some(({ kind }) => kind === 'object') && this.#usesIn(region).some(({ called }) => called),
    );
    const extending = hooks.filter((hook) => EXTENDS_ASSERTIONS.test(this.facts.source.of(hook)));
    const setup = new Closure(this.#usesIn, () => true).add([...hooks, ...evaluated, ...scopes]);
    const setupReach = setup.isUnknown ? undefined : setup.toReach();
    return { hooks, setup, setupReach, loading: [...scopes, ...extending] };
  });

  /** A value that another test or another suite's hook gives a variable counts only as a change of it. */
  #closureFor(root: Range): Closure {
    return new Closure(this.#usesIn, (value) => {
      const region = this.#regionAt(value.start);
      if (!region?.block || region === root) return true;
      return region.block.kind !== 'test' && contains(this.#scopesAt(region.start).at(-1) as Range, root);
    });
  }

  /** A suite or the file stands for its loose code. A range that holds tests stands for anything. */
  readonly #usesIn = memoize((range: Range): Use[] => {
    if (range === this.#file || (range as Block).kind === 'suite') return this.#loose.get(range) ?? [];
    return this.#uses.slice(firstFrom(this.#uses, range.start), firstFrom(this.#uses, range.end));
  });

  #scopesAt(offset: number): Range[] {
    const around = touching(this.#suites, { start: offset, end: offset });
    return [this.#file, ...around.filter(({ end }) => offset < end)];
  }

  #regionAt(offset: number): Region | undefined {
    const region = this.#regions[firstFrom(this.#regions, offset + 1) - 1];
    return region && offset < region.end ? region : undefined;
  }

  #findRegions(variables: Variable[]): void {
    const blocks = this.facts.blocks.filter(({ kind }) => kind !== 'suite');
    const parts = [
      ...blocks.map((block) => ({ range: block as Range, block, owner: undefined })),
      ...variables.flatMap((owner) => owner.values.map((range) => ({ range, block: undefined, owner }))),
    ].sort((a, b) => a.range.start - b.range.start || b.range.end - a.range.end);
    for (const { range, block, owner } of parts) {
      let region = this.#regions.at(-1);
      if (!region || region.end <= range.start) {
        region = { start: range.start, end: range.end, block, owners: [] };
        this.#regions.push(region);
      }
      if (owner && range.start === region.start && range.end === region.end) region.owners.push(owner);
      if (owner) this.#outerVariables.add(owner);
      // A test's or hook's assignment reaches later tests, unless they get a new value.
      if (owner && region.block?.kind === 'test') this.#mention(owner, region);
      // A fixture that runs for every test is a function and a hook at once.
      if (block && block.kind !== 'test') region.block ??= block;
    }
  }

  #mention(variable: Variable, region: Region): void {
    this.#mentions.set(variable, (this.#mentions.get(variable) ?? new Set<Region>()).add(region));
  }
}
