import type { Block, TargetId } from '../../shared/facts.js';
import { firstFrom, type Range } from '../../shared/ranges.js';
import { withLooseTitle } from '../../shared/title-pattern.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { casesOf } from './cases.js';
import type { ModuleSummary } from './definitions.js';
import { type Call, isName, type Script } from './file.js';
import { type Registrar, registrarOf, registrarReturnedBy, type TestRegistry } from './registrar.js';
import type { Binding } from './scope.js';
import { bodyOf, callOf, isFunction, memberOf, propertyOf, unwrap, wrapped } from './syntax.js';
import { titleOf } from './titles.js';
import { hasTestName, resemblance } from './unrecognised.js';

/** A call that registers a block. */
export interface Site extends Registrar {
  call: Call;
  title: Node | undefined;
  /** The callback, when it is written in this file. */
  body: Node | undefined;
  /** Whatever was passed in its place. */
  given: Node | undefined;
  /** The function that registers it supplies the assertions. */
  checksItself?: boolean;
}

const DOES_SOMETHING = /^(?:call|new|await|assignment)_expression$|^throw_statement$/;

/** Wrappers of wrappers are followed this far. */
const MAX_WRAPPING = 3;

/** Finds the calls that register tests, suites and hooks. A call inside a wrapper such as `itWithDb` is no site: its callers are. */
export function findSites(script: Script): { sites: Site[]; registry: TestRegistry } {
  const registry: TestRegistry = {
    wrappers: new Map(),
    testBodies: new Set(),
    failingBodies: new Set(),
    setups: [],
    holdings: new Map(),
  };
  let sites: Site[] = [];
  for (let round = 0, wrappers = -1; round < MAX_WRAPPING && wrappers < registry.wrappers.size; round++) {
    wrappers = registry.wrappers.size;
    sites = [];
    const bodies = new Map<Node, Site>();
    for (const call of script.calls) {
      const site = siteOf(call, script, registry, bodies) ?? dataDrivenSite(call, script);
      if (!site) continue;
      if (site.body) bodies.set(site.body, site);
      if (site.mustFail && site.body) registry.failingBodies.add(site.body);
      if (site.kind === 'test' && site.body && site.imported?.presumed !== false) registry.testBodies.add(site.body);
      const wrapper = wrapperAround(site, script);
      if (!wrapper) sites.push(site);
      else if (!registry.wrappers.has(wrapper) || !site.skipped)
        registry.wrappers.set(wrapper, {
          kind: site.kind,
          skipped: site.skipped,
          retitles: retitles(site, wrapper, script),
        });
    }
  }
  registry.setups = sites.flatMap(({ kind, body, call }) =>
    kind === 'setup' && body ? { body, node: ancestor(call.node, isFunction) ?? script.root } : [],
  );
  return { sites, registry };
}

/** `bodies` are the callbacks of the sites found before this call. */
function registrarAt(
  call: Call,
  script: Script,
  registry: TestRegistry,
  bodies: Map<Node, Site>,
): Registrar | undefined {
  const registrar = registrarOf(call.callee, script, registry);
  if (registrar && !registrar.imported) return registrar;
  if (call.args.length < 2) return registrar;

  const runsWithTest = (fn: Node): boolean => {
    const site = bodies.get(fn);
    return site !== undefined && site.kind !== 'suite' && site.imported?.presumed !== false;
  };
  const inTest = ancestor(call.node, runsWithTest) !== undefined;
  // An imported `fit` whose result is used, or that is called in a test, is what the test is about.
  const isValue = /^(?:arguments|variable_declarator|binary_expression|pair)$/.test(
    wrapped(call.node).parent?.type ?? '',
  );
  const presumed =
    registrar?.imported?.presumed === true &&
    !isValue &&
    !(inTest && registrar.kind === 'test' && !/^(?:it|test)$/.test(call.name));
  const resembles = inTest ? undefined : resemblance(call, script, (fn) => bodies.has(fn));
  if (registrar) return { ...registrar, imported: { presumed, resembles } };
  const skipped = call.callee.path.includes('skip') || /^x(?:it|test)/.test(call.name);
  const focused = call.callee.path.includes('only');
  return resembles && { kind: 'test', skipped, focused, tables: [], conditions: [], imported: { presumed, resembles } };
}

function siteOf(call: Call, script: Script, registry: TestRegistry, bodies: Map<Node, Site>): Site | undefined {
  const [first, second] = call.args;
  const registrar = first && registrarAt(call, script, registry, bodies);
  if (!first || !registrar) return undefined;
  if (registrar.takes && second) registrar[registrar.takes].push(second);

  const objects = call.args.map((arg) => script.valueOf(arg)).filter(({ type }) => type === 'object');
  const option = (key: string): Node | undefined =>
    objects.map((object) => propertyOf(object, key, script.source)).find(Boolean);
  const definition = script.valueOf(first).type === 'object';
  const rest = call.args.slice(1).filter((arg) => !objects.includes(script.valueOf(arg)) && !script.numberOf(arg));
  const given =
    rest.find((arg) => isFunction(unwrap(arg))) ??
    rest.find((arg) => script.stringOf(arg) === undefined) ??
    (definition ? option('fn') : undefined) ??
    (script.functionOf(first) && !registrar.skipped ? first : undefined);
  const isHook = registrar.kind === 'setup' || registrar.kind === 'teardown';
  const titled = /^(?:string|template_string|binary_expression)$/.test(script.valueOf(first).type);
  // `test.skip(condition, 'why')` and `test.fail()` annotate a test; they do not make one.
  if (
    !given &&
    !isHook &&
    (script.stringOf(first) === undefined || call.callee.from === 'parameter') &&
    !/^template/.test(first.type)
  ) {
    return undefined;
  }
  // A table's row may have a field named `test`, which is data unless it is given a callback.
  const { from, binding } = call.callee;
  if (from === 'parameter' && binding && bodies.get(binding.scope)?.tables.length && !script.functionOf(given))
    return undefined;
  if (registrar.skipped && !titled && !definition && !script.functionOf(given)) return undefined;
  if (registrar.imported?.presumed === false && (given === first || !script.functionOf(given) || definition))
    return undefined;

  const site = {
    call,
    title: definition ? option('name') : first,
    given,
    body: script.functionOf(given),
    ...registrar,
  };
  if (!given && !isHook && !isFlatModule(site)) site.skipped = true;
  // An object after the callback is data for it, as with ava's macros.
  const settings = objects.filter((object) => !given || definition || object.start < given.start);
  for (const object of settings) applyOptions(site, object, script);
  return site;
}

/** QUnit's `module('cart')` without a callback holds the tests that follow it. */
function isFlatModule({ kind, given, call: { callee } }: Site): boolean {
  return kind === 'suite' && !given && callee.path.includes('module');
}

/** ESLint's `RuleTester` and its kin make a test of each entry, and check it themselves. */
function dataDrivenSite(call: Call, script: Script): Site | undefined {
  if (!/^(?:run|testRule|pluginTester)$/.test(call.name)) return undefined;
  const table = call.args.map((arg) => script.valueOf(arg)).findLast(({ type }) => type === 'object');
  const keys = call.name === 'run' ? ['valid', 'invalid'] : ['accept', 'reject', 'tests', 'fixtures'];
  if (!table || !keys.some((key) => propertyOf(table, key, script.source))) return undefined;
  const title = call.args.length > 1 ? call.args[0] : call.node.children[0];
  const site = { call, title, body: undefined, given: undefined, skipped: false, focused: false };
  return { ...site, kind: 'test', tables: [call.node], conditions: [], retitles: true, checksItself: true };
}

function applyOptions(site: Site, options: Node, script: Script): void {
  if (propertyOf(options, 'only', script.source)?.type === 'true') site.focused = true;
  if (propertyOf(options, 'fails', script.source)?.type === 'true') site.mustFail = true;
  for (const key of ['skip', 'todo', 'ignore']) {
    const option = propertyOf(options, key, script.source);
    const type = option && script.valueOf(option).type;
    if (type === 'true' || type === 'string') site.skipped = true;
    else if (option && type !== 'false') site.conditions.push(option);
  }
}

/** The function that takes this site's title and body as parameters, if there is one. */
function wrapperAround({ call, title, given, kind, imported }: Site, script: Script): Node | undefined {
  if (!title || !given || (kind !== 'test' && kind !== 'suite') || imported?.presumed === false) return undefined;
  const parameterAt = (node: Node): Binding | undefined => {
    const binding = isName(node) ? script.scopes.lookUp(node) : undefined;
    return binding?.kind === 'parameter' && binding.path.length === 0 ? binding : undefined;
  };
  const isWrapper = (fn: Node): boolean => {
    const titledBy = find(title, (node) => parameterAt(node)?.scope === fn && parameterAt(node)?.index === 0);
    const isBody = (node: Node): boolean => {
      const parameter = parameterAt(node);
      if (parameter?.scope !== fn || parameter.index === 0) return false;
      if (node === given) return true;
      const member = memberOf(node);
      const run = callOf(member && /^(?:call|apply)$/.test(script.text(member.children.at(-1))) ? member : node);
      // A callback whose result gets checked is the subject of a table-driven test, not its body.
      if (run) return isRunForEffect(run);
      // `it(title, withDatabase(body))` and `it(title, () => withDatabase(body))`.
      const handedTo = node.parent?.type === 'arguments' ? node.parent.parent : undefined;
      const isCallback = /^(?:fn|f|cb|callback|body|run|test\w*|spec|handler|func|block|impl)$|(?:Fn|Body)$/.test(
        parameter.name,
      );
      return handedTo !== undefined && isCallback && (handedTo === given || isRunForEffect(handedTo));
    };
    return titledBy !== undefined && find(given, isBody) !== undefined;
  };
  return ancestor(call.node, (fn) => isFunction(fn) && fn.parent?.type !== 'arguments' && isWrapper(fn));
}

function retitles({ call, title, given, kind, tables, retitles }: Site, wrapper: Node, script: Script): boolean {
  const isPassedOn = title !== undefined && isName(title) && tables.length === 0 && !retitles;
  const isAlone = ancestor(call.node, isFunction) === wrapper;
  const nests = kind === 'suite' && /\b(?:describe|context|suite)\b/.test(script.text(given));
  return !isPassedOn || !isAlone || nests;
}

function isRunForEffect(call: Node): boolean {
  const user = ancestor(call, ({ type }) => type !== 'await_expression' && type !== 'parenthesized_expression');
  return user !== undefined && (isFunction(user) || /^(?:expression|return)_statement$/.test(user.type));
}

export function blocksOf(sites: Site[], script: Script, summary: ModuleSummary): Block[] {
  const bodies = new Set(sites.map(({ body }) => body));
  const suites = sites.filter(({ kind }) => kind === 'suite').map(({ call }) => call.node);
  return sites.map((site) => {
    const { call, kind, title, body, tables, skipped, focused, imported } = site;
    const titled = titleOf(kind === 'test' || kind === 'suite' ? title : undefined, tables.length > 0, script);
    const block: Block = {
      kind,
      ...script.source.span(isFlatModule(site) ? untilNextSuite(call.node, suites) : call.node),
      ...(site.retitles || site.takes === 'tables' ? withLooseTitle(titled) : titled),
      // A suite function that does more than pass its callback on may run it any number of times.
      cases: site.retitles && kind === 'suite' ? null : casesOf(call.node, tables, script, (node) => bodies.has(node)),
      skipped,
      focused,
    };
    if (body && !find(bodyOf(body), ({ type }) => DOES_SOMETHING.test(type))) block.empty = true;
    if (imported) block.via = { target: targetOfCallee(call, script, summary), ...imported };
    return block;
  });
}

function untilNextSuite(call: Node, suites: Node[]): Range {
  const list = call.parent?.parent ?? call;
  const next = suites.slice(firstFrom(suites, call.end)).find(({ parent }) => parent?.parent === list);
  return { start: call.start, end: next?.start ?? list.end };
}

function targetOfCallee({ callee, name, node }: Call, script: Script, summary: ModuleSummary): TargetId {
  if (callee.from === 'import') return summary.importTarget(callee);
  const isMethod = node.children[0]?.type === 'member_expression' && hasTestName(name);
  const [named] = isMethod ? [] : summary.targetsOf(callee.root);
  return named ?? script.symbols.target({ kind: 'method', name });
}

/** Marks the definitions that other files can register blocks with. */
export function markRegistrars(script: Script, summary: ModuleSummary, registry: TestRegistry): void {
  for (const [definition, node] of summary.definitions()) {
    const value = unwrap(node);
    const wrapper = registry.wrappers.get(value);
    const name = wrapper || definition.kind !== 'value' ? undefined : script.nameOf(value);
    const registrar: Partial<Registrar> | undefined =
      wrapper ?? (name ? registrarOf(name, script, registry) : registrarReturnedBy(value, script, registry));
    if (name && registrar?.imported) {
      // Any other value that an imported function made is a helper.
      const isMade = name.calls.length > 0 && !registrar.imported.presumed && !name.path.includes('extend');
      if (!isMade || hasTestName(definition.name)) definition.extends = summary.importTarget(name);
    } else if (registrar?.kind === 'test' || registrar?.kind === 'suite') {
      const { kind, skipped = false, retitles } = registrar;
      definition.registers = { kind, skipped, ...(retitles && { retitles }) };
    }
  }
}
