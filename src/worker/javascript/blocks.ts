import type { Block } from '../facts.js';
import { ancestor, find, type Node } from '../tree.js';
import { casesOf } from './cases.js';
import type { ModuleSummary } from './module-summary.js';
import { type Known, type Registrar, registrarOf } from './registrar.js';
import type { Binding } from './scope.js';
import { type Call, isName, type Script } from './script.js';
import { bodyOf, callOf, isFunction, memberOf, propertyOf, unwrap } from './syntax.js';
import { titleOf } from './titles.js';

/** A call that registers a block. */
export interface Site extends Registrar {
  call: Call;
  title: Node | undefined;
  /** The callback, when it is written in this file. */
  body: Node | undefined;
  /** Whatever was passed in its place. */
  given: Node | undefined;
}

const DOES_SOMETHING = /^(?:call|new|await|assignment)_expression$|^throw_statement$/;

/** Wrappers of wrappers are followed this far. */
const MAX_WRAPPING = 3;

/** Finds the calls that register tests, suites and hooks. A call inside a wrapper such as `itWithDb` is no site: its callers are. */
export function findSites(script: Script): { sites: Site[]; known: Known } {
  const known: Known = { wrappers: new Map(), testBodies: new Set(), failingBodies: new Set(), setups: [] };
  let sites: Site[] = [];
  for (let round = 0, wrappers = -1; round < MAX_WRAPPING && wrappers < known.wrappers.size; round++) {
    wrappers = known.wrappers.size;
    sites = [];
    for (const call of script.calls) {
      const site = siteOf(call, script, known);
      if (!site) continue;
      if (site.mustFail && site.body) known.failingBodies.add(site.body);
      if (site.kind === 'test' && site.body && site.imported?.presumed !== false) known.testBodies.add(site.body);
      const wrapper = wrapperAround(site, script);
      if (!wrapper) sites.push(site);
      else if (!known.wrappers.has(wrapper) || !site.skipped)
        known.wrappers.set(wrapper, { kind: site.kind, skipped: site.skipped });
    }
  }
  known.setups = sites.flatMap(({ kind, body, call }) =>
    kind === 'setup' && body ? { body, node: ancestor(call.node, isFunction) ?? script.root } : [],
  );
  return { sites, known };
}

function siteOf(call: Call, script: Script, known: Known): Site | undefined {
  const [first] = call.args;
  const registrar = first && registrarOf(call.callee, script, known);
  if (!first || !registrar) return undefined;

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
  if (!given && !isHook) site.skipped = true;
  // An object after the callback is data for it, as with ava's macros.
  const settings = objects.filter((object) => !given || definition || object.start < given.start);
  for (const object of settings) applyOptions(site, object, script);
  return site;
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
      return run !== undefined && isRunForEffect(run);
    };
    return titledBy !== undefined && find(given, isBody) !== undefined;
  };
  return ancestor(call.node, (fn) => isFunction(fn) && fn.parent?.type !== 'arguments' && isWrapper(fn));
}

function isRunForEffect(call: Node): boolean {
  const user = ancestor(call, ({ type }) => type !== 'await_expression' && type !== 'parenthesized_expression');
  return user !== undefined && (isFunction(user) || /^(?:expression|return)_statement$/.test(user.type));
}

export function blocksOf(sites: Site[], script: Script, summary: ModuleSummary): Block[] {
  const bodies = new Set(sites.map(({ body }) => body));
  return sites.map(({ call, kind, title, body, tables, skipped, focused, imported }) => {
    const block: Block = {
      kind,
      ...script.source.span(call.node),
      ...titleOf(kind === 'test' || kind === 'suite' ? title : undefined, tables.length > 0, script),
      cases: casesOf(call.node, tables, script, (node) => bodies.has(node)),
      skipped,
      focused,
    };
    if (body && !find(bodyOf(body), ({ type }) => DOES_SOMETHING.test(type))) block.empty = true;
    if (imported) block.via = { target: summary.importTarget(call.callee), presumed: imported.presumed };
    return block;
  });
}

/** Marks the definitions that other files can register blocks with. */
export function markRegistrars(script: Script, summary: ModuleSummary, known: Known): void {
  for (const [definition, node] of summary.definitions()) {
    const value = unwrap(node);
    const wrapper = known.wrappers.get(value);
    const name = wrapper || definition.kind !== 'value' ? undefined : script.nameOf(value);
    const registrar = wrapper ?? (name && registrarOf(name, script, known));
    if (name && (registrar as Registrar | undefined)?.imported) {
      definition.extends = summary.importTarget(name);
    } else if (registrar?.kind === 'test' || registrar?.kind === 'suite') {
      definition.registers = { kind: registrar.kind, skipped: registrar.skipped };
    }
  }
}
