/** The tests, groups and hooks that Quick and Spectre register with a call, such as `it("pays") { … }`. */
import type { Block, Span } from '../../shared/facts.js';
import { contains, firstFrom, type Range } from '../../shared/ranges.js';
import { type Declaration, inherited, isType, isVariable } from './declarations.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node, spanOf } from './parse.js';
import { type Call, isMember, labelled } from './syntax.js';

export interface Example extends Span {
  kind: Block['kind'];
  call: Call;
  /** Absent when it is given a function by name. */
  body: Node | undefined;
  parent: Example | undefined;
  skipped: boolean;
  focused: boolean;
  /** It calls a function that may be the project's wrapper of `it`, which the linker decides. */
  isDoubtful: boolean;
}

const KINDS: [RegExp, Block['kind']][] = [
  [/^(?:[xf]?it|pending)$/, 'test'],
  [/^(?:[xf]?(?:describe|context|itBehavesLike)|sharedExamples)$/, 'suite'],
  [/^(?:beforeEach|justBeforeEach|beforeSuite|afterSuite|before)$/, 'setup'],
  [/^(?:afterEach|aroundEach|after)$/, 'teardown'],
];
const SPEC_BASE = /^(?:Quick(?:Spec|Configuration)|AsyncSpec|(?:Async)?Behavior|(?:Sync|Async)DSLUser)$/;
const ASSERTS = /^(?:XCTAssert\w*|XCTFail|expect|#expect|#require|fail|assert\w*)$/;

export class Examples {
  /** In source order. */
  readonly all: Example[] = [];
  /** The functions that pass their caller's title and closure on to `it`, and the call that does so. */
  readonly wrappers = new Map<Declaration, Example>();
  readonly #byCall = new Map<Node, Example>();
  /** The functions that examples are written in. */
  readonly #holders = new Set<Declaration>();

  constructor(private readonly file: SwiftFile) {
    const isSpectre = file.imports.includes('Spectre');
    if (!isSpectre && !usesQuick(file)) return;
    const open: Example[] = [];
    for (const call of file.calls) {
      while (open.length > 0 && !contains(open.at(-1) as Example, call)) open.pop();
      const parent = open.at(-1);
      if (parent && parent.kind !== 'suite' && !parent.isDoubtful) continue;
      // Spectre hands each group to its closure: `$0.it(…)`.
      if (!isSpectre && !/^(?:[Ss]elf|Quick)$/.test(call.receiver ?? 'self')) continue;
      const example = this.#known(call, parent) ?? this.#wrapped(call, parent);
      if (!example) continue;
      open.push(example);
      const wrapper = example.kind === 'test' ? wrapperAround(example, file) : undefined;
      if (wrapper) this.wrappers.set(wrapper, example);
      else this.#add(example);
    }
  }

  /** The innermost example whose arguments or closure hold a node. */
  around(node: Node): Example | undefined {
    for (let above = node.parent; above; above = above.parent) {
      const example = this.#byCall.get(above);
      if (example) return example;
    }
    return undefined;
  }

  /** Whether a local function or variable is declared beside the examples, so that several of them can use it. */
  isShared({ title, statement, keyword, owner }: Declaration): boolean {
    const node = statement.nodes.find(({ start }) => start === title.start);
    if (!node || owner || keyword === 'import' || this.all.length === 0) return false;
    const example = this.around(node);
    if (example) return example.kind === 'suite';
    return this.#holders.has(this.file.declarationsAround(node)[1] as Declaration);
  }

  #add(example: Example): void {
    const { node, closures } = example.call;
    this.all.push(example);
    for (const group of [node.next?.text === '(' ? node.next : [], closures].flat()) this.#byCall.set(group, example);
    const holder = functionAround(node, this.file);
    if (holder) this.#holders.add(holder);
  }

  #known(call: Call, parent: Example | undefined): Example | undefined {
    const { name, args, closures, node } = call;
    const kind = KINDS.find(([names]) => names.test(name))?.[1];
    if (!kind || (call.receiver === undefined && isOwnName(node, this.file))) return undefined;
    const isHook = kind === 'setup' || kind === 'teardown';
    const isTitled = args.length > 0 && args[0]?.label === undefined;
    const hasCode = closures.length > 0 || labelled(call, 'closure') !== undefined || name.endsWith('BehavesLike');
    if (!isHook && !(isTitled && hasCode)) return undefined;
    const body = bodyOf(call);
    // A callback that the set-up installs asserts while the test runs.
    const watches = kind === 'setup' && name.endsWith('Each') && flatten(body?.children ?? []).some(isAssertingClosure);
    const [skipped, focused] = [/^(?:x|pending)/.test(name), name.startsWith('f')];
    const role = watches ? 'teardown' : kind;
    return { kind: role, call, body, parent, skipped, focused, isDoubtful: false, ...spanOf([call]) };
  }

  /** Any other call that has a title and a closure, and stands where examples do. */
  #wrapped(call: Call, parent: Example | undefined): Example | undefined {
    const { node, args, receiver } = call;
    const body = bodyOf(call);
    const [statement] = this.file.statementsAround(node);
    const isAmongExamples = parent?.kind === 'suite' || (!parent && functionAround(node, this.file)?.name === 'spec');
    if (!body || args.length === 0 || !isAmongExamples || statement?.start !== call.start || receiver) return undefined;
    const { calls } = this.file;
    const inside = calls.slice(firstFrom(calls, body.start), firstFrom(calls, body.end));
    const holdsExamples = inside.some((each) => this.#known(each, undefined));
    const isTitled = args[0]?.value[0]?.kind === 'string';
    if (holdsExamples && !isTitled) return undefined;
    const holdsTitled = inside.some(({ args, closures, node }) => {
      const isStatement = node.parent === body && this.file.statementsAround(node)[0]?.start === node.start;
      return isStatement && args[0]?.value[0]?.kind === 'string' && closures.some(isAssertingClosure);
    });
    const kind = holdsExamples || (isTitled && holdsTitled) ? 'suite' : 'test';
    const isDoubtful = kind === 'test' && !(isTitled && isAssertingClosure(body));
    return { kind, call, body, parent, skipped: false, focused: false, isDoubtful, ...spanOf([call]) };
  }
}

/** A test target may import Quick once for all its files. */
function usesQuick({ imports, declarations }: SwiftFile): boolean {
  return (
    imports.includes('Quick') ||
    declarations.some(
      (each) =>
        (isType(each) && [each.name, ...inherited(each)].some((name) => SPEC_BASE.test(name))) ||
        (each.name === 'spec' && each.modifiers.some(({ text }) => text === 'override')),
    )
  );
}

/** A variable called `context` or `before` hides nothing that takes a closure, but a function of that name does. */
function isOwnName(node: Node, file: SwiftFile): boolean {
  return file.lookUp(node).some(({ declaration }) => declaration?.keyword === 'func' && !declaration.owner);
}

function bodyOf({ closures, args }: Call): Node | undefined {
  return closures.at(-1) ?? args.findLast(({ value }) => value.length === 1 && value[0]?.text === '{')?.value[0];
}

export function isAssertingClosure({ text, isBody, children }: Node): boolean {
  return text === '{' && !isBody && flatten(children).some((node) => ASSERTS.test(node.text));
}

export function functionAround(node: Node, file: SwiftFile): Declaration | undefined {
  return file.declarationsAround(node).find((each) => !isVariable(each) || each.owner);
}

function wrapperAround(example: Example, file: SwiftFile): Declaration | undefined {
  const { node, args, closures } = example.call;
  const around = functionAround(node, file);
  if (around?.keyword !== 'func' || around.name === 'spec' || example.isDoubtful) return undefined;
  const parameters = (nodes: Node[]) =>
    flatten(nodes).flatMap((each) =>
      isMember(each) ? [] : file.lookUp(each).filter(({ block, declaration }) => block === around.body && !declaration),
    );
  const [title, ...rest] = args.map(({ value }) => value);
  const passesClosure = parameters([...rest.flat(), ...closures]).some(({ type }) =>
    type.some(({ text }) => text === '@escaping'),
  );
  return passesClosure && parameters(title ?? []).length > 0 ? around : undefined;
}

/**
 * The calls of closures that an example is handed from outside: by the caller of the function that it is written in,
 * by a row of a table, or through the context of shared examples. Any of them may assert.
 */
export function handedCalls(examples: Examples, file: SwiftFile): Node[] {
  const isHanded = (node: Node, example: Range): boolean =>
    file.lookUp(node).some(({ block, declaration, type, values }) => {
      if (declaration) return values.some((value) => isCastToFunction(value));
      const owner = examples.around(block.children[0] ?? block);
      const isContext =
        owner?.body === block
          ? owner.call.name === 'sharedExamples'
          : file.declarationsAround(block)[0]?.body === block && functionAround(block, file)?.name === 'spec';
      const isCalled = node.next?.text === '(' || type.some(({ text }) => text === '@escaping');
      return isCalled && !isContext && !contains(example, block);
    });
  return examples.all
    .filter(({ kind }) => kind === 'test')
    .flatMap((example) => {
      const { closures, args } = example.call;
      const nodes = flatten([...args.slice(1).flatMap(({ value }) => value), ...closures]);
      return nodes.filter((node) => file.isUse(node) && isHanded(node, example));
    });
}

function isCastToFunction(value: Node[]): boolean {
  const cast = value.findIndex(({ text }) => text === 'as');
  return cast >= 0 && flatten(value.slice(cast)).some(({ text }) => /^->$|(?:Closure|Block|Handler)$/.test(text));
}
