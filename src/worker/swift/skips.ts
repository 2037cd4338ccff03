import type { Block, Gate } from '../../shared/facts.js';
import { MACHINE_PATH } from '../analysis/effects.js';
import { type Declaration, isType, modifier } from './declarations.js';
import { type Example, type Examples, functionAround } from './examples.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node, spanOf, spelling } from './parse.js';
import { isLabel, type Statement } from './statements.js';
import { argumentsOf, type Call, callAt, labelled, stringOf } from './syntax.js';
import type { Roles } from './tests.js';

export type Guarded = Declaration | Example;

/** A reason for a test, suite or helper not to run. */
interface Skip {
  declaration: Declaration | Example;
  /** Absent when it always applies. */
  condition?: Node[];
  /** The whole call, whose name and message may say what is missing. */
  wording: Node[];
}

interface Skips {
  skipped: Set<Guarded>;
  gates: Gate[];
}

const BRANCHES = /^(?:if|guard|switch|do|for|while)$/;
/** A project's own condition traits, such as `.requiresGPU`. */
const CUSTOM_CONDITION = /^(?:requires?|skip|enabled?|disabled?)[A-Z]/;

export function findSkips(file: SwiftFile, roles: Roles, examples: Examples): Skips {
  const thrown = file.calls.flatMap((call) => thrownSkip(call, file, examples) ?? []);
  const declared = [...roles.keys()].flatMap((declaration) => declaredSkips(declaration, file));
  const compiledOut = examples.all.filter(({ call }) => isCompiledOut(call.node, file));
  const found: Skips = { skipped: new Set(compiledOut), gates: [] };
  for (const skip of [...declared, ...thrown, ...skipsThroughHelpers(thrown, file, roles, examples)]) {
    const guarded = isExample(skip.declaration)
      ? guardedByExample(skip.declaration, file)
      : guardedBy(skip.declaration, roles);
    const on = skip.condition && gateKindOf(skip.condition, skip.wording, file);
    for (const each of guarded) {
      if (on) found.gates.push({ ...spanOf([each]), on, suite: roleOf(each, roles) === 'suite' });
      else found.skipped.add(each);
    }
  }
  return found;
}

function isExample(guarded: Guarded): guarded is Example {
  return 'call' in guarded;
}

function roleOf(guarded: Guarded, roles: Roles): Block['kind'] | undefined {
  return isExample(guarded) ? guarded.kind : roles.get(guarded);
}

/** A `beforeEach` that skips does so for its whole group, or outside any group for its spec. */
function guardedByExample(example: Example, file: SwiftFile): Guarded[] {
  const { kind, call, parent } = example;
  if (kind === 'test') return [example];
  const group = parent ?? file.declarationsAround(call.node).find(isType);
  return group && /^(?:before|justBefore|around)Each$/.test(call.name) ? [group] : [];
}

/** What holds for a suite or its set-up holds for its extensions, and for the suites that they nest. */
function guardedBy(declaration: Declaration, roles: Roles): Declaration[] {
  const role = roles.get(declaration);
  const suite = role === 'setup' ? declaration.owner : role === 'suite' ? declaration : undefined;
  if (!suite || (role === 'suite' && !modifier(suite, '@Suite'))) return [declaration];
  return [...roles.keys()].filter(
    (each) =>
      roles.get(each) === 'suite' &&
      (each.path === suite.path || (!each.owner && each.path.startsWith(`${suite.path}.`))),
  );
}

function isCompiledOut(node: Node, file: SwiftFile): boolean {
  return file
    .statementsAround(node)
    .some(({ directives }) => directives.some(({ text }) => /^#if(?:false|0)$/.test(text)));
}

function declaredSkips(declaration: Declaration, file: SwiftFile): Skip[] {
  const isUnavailable = declaration.modifiers.some(
    ({ text, next }) => text === '@available' && spelling(next?.children ?? []).startsWith('* , unavailable'),
  );
  if (isCompiledOut(declaration.statement.nodes[0] as Node, file) || isUnavailable)
    return [{ declaration, wording: [] }];
  const list = modifier(declaration, '@Test', '@Suite')?.next;
  const args = argumentsOf(list?.text === '(' ? list : undefined);
  return args.flatMap(({ label, value }) => (label ? [] : traitSkips(declaration, value)));
}

function traitSkips(declaration: Declaration, wording: Node[]): Skip[] {
  const name = wording[wording.findIndex(({ text }) => text === '.') + 1];
  if (CUSTOM_CONDITION.test(name?.text ?? '')) return [{ declaration, condition: wording, wording }];
  const call = callAt(name);
  if (call?.name !== 'disabled' && call?.name !== 'enabled') return [];
  const condition = labelled(call, 'if') ?? (call.closures.length > 0 ? call.closures : undefined);
  const skip = { declaration, wording };
  if (!condition) return call.name === 'disabled' ? [skip] : [];
  return [spelling(condition) === String(call.name === 'disabled') ? skip : { ...skip, condition }];
}

/** `XCTSkip` does nothing unless it is thrown. */
function thrownSkip(call: Call, file: SwiftFile, examples: Examples): Skip | undefined {
  const { name, node, args, receiver } = call;
  const isThrown =
    ((name === 'XCTSkip' || (name === 'skip' && file.imports.includes('Spectre'))) &&
      node.previous?.text === 'throw') ||
    (name === 'cancel' && receiver === 'Test');
  if (!isThrown && name !== 'XCTSkipIf' && name !== 'XCTSkipUnless') return undefined;
  const tested = isThrown ? [] : (args[0]?.value ?? []);
  const isConstant = spelling(tested) === String(name === 'XCTSkipIf');
  return skipAt(node, isConstant ? [] : tested, file, examples);
}

function skipAt(node: Node, tested: Node[], file: SwiftFile, examples: Examples): Skip | undefined {
  const [holder, example] = [functionAround(node, file), examples.around(node)];
  const declaration = example && example.start > (holder?.start ?? -1) ? example : holder;
  if (!declaration) return undefined;
  const around = file.statementsAround(node);
  const inside = around.filter(({ start }) => start > declaration.start);
  const condition = [...tested, ...inside.flatMap((statement, depth) => conditionsOf(statement, depth > 0))];
  // After `if available { return }`, a skip is the other branch.
  const exits = earlier(inside.at(-1)).filter(
    ({ keyword, nodes }) => BRANCHES.test(keyword) && /\breturn\b/.test(spelling(nodes)),
  );
  if (condition.length === 0) condition.push(...exits.flatMap((statement) => conditionsOf(statement, true)));
  return { declaration, condition: condition.length > 0 ? condition : undefined, wording: around[0]?.nodes ?? [] };
}

function conditionsOf(statement: Statement, isBranch: boolean): Node[] {
  const label = earlier(statement).find(({ nodes }) => isLabel(nodes));
  const head = isBranch ? statement.nodes.filter(({ text }) => text !== '{') : [];
  return [...statement.directives, ...(label?.nodes ?? []), ...head];
}

function earlier(statement: Statement | undefined): Statement[] {
  const found: Statement[] = [];
  for (let each = statement?.previous; each; each = each.previous) found.push(each);
  return found;
}

/** A helper that always skips passes that on to its caller, and any helper that `setUp` calls gates the suite. */
function skipsThroughHelpers(thrown: Skip[], file: SwiftFile, roles: Roles, examples: Examples): Skip[] {
  const inHelpers = thrown.filter(({ declaration }) => !roleOf(declaration, roles));
  return inHelpers.flatMap(({ declaration: helper, condition, wording }) =>
    file.calls.flatMap(({ name, node }) => {
      const isCall =
        !isExample(helper) &&
        name === helper.name &&
        file.lookUp(node).some(({ declaration }) => declaration === helper);
      const skip = isCall ? skipAt(node, condition ?? [], file, examples) : undefined;
      return skip && (!condition || roleOf(skip.declaration, roles) === 'setup') ? { ...skip, wording } : [];
    }),
  );
}

const NEEDS_SOMETHING =
  /\b(?:environment|getenv|env|file exists|is executable|which|find executable|(?:gpu|mtl|metal|cuda|mlx|ffmpeg|ffprobe|docker)s?|home directory|installed|api key)\b/;
const SAYS_MISSING = /\b(?:gpu|metal|cuda|ffmpeg|docker|install(?:ed)?|opt in|model (?:root|files?|weights)|on path)\b/;
const OPT_IN = /\b[A-Z][A-Z\d]*_[A-Z\d_]+=|\b[Ss]et [A-Z][A-Z\d]*_/;
/** A test that is skipped on a build server, or on request, still runs by default. */
const BUILD_SERVER = /\b(?:ci|swiftci|github actions)\b/;
const OPT_OUT = /^(?:[A-Z\d]+_)*(?:SKIP|DISABLE)_/;

/** What a skip depends on, from its condition and all that feeds it, or else from how it is worded. */
export function gateKindOf(condition: Node[], wording: Node[], file: SwiftFile): Gate['on'] {
  const trail = file.trail(condition);
  const strings = trail.flatMap((node) => stringOf(node) ?? []);
  // Everyone has a home directory to put a model in, but not someone else's.
  if (strings.some((text) => MACHINE_PATH.test(text) && !text.startsWith('~'))) return 'machine';
  const words = wordsOf(trail);
  if (BUILD_SERVER.test(words) || strings.some((text) => OPT_OUT.test(text))) return 'platform';
  if (NEEDS_SOMETHING.test(words)) return 'dependency';
  if (
    condition.every(({ kind }) => kind === 'directive') ||
    trail.some(({ text }) => /^#(?:un)?available$/.test(text))
  ) {
    return 'platform';
  }
  const message = flatten(wording);
  return SAYS_MISSING.test(wordsOf(message)) || message.some(({ text }) => OPT_IN.test(text))
    ? 'dependency'
    : 'platform';
}

/** `hasGPUDevice` becomes `has gpu device`. */
function wordsOf(nodes: Node[]): string {
  const text = nodes.flatMap(({ kind, text }) => (kind === 'name' || kind === 'string' ? text : [])).join(' ');
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).join(' ').toLowerCase();
}
