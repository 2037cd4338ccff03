import { memoize } from '../../shared/collections.js';
import type { Assertion, Definition, TextKind } from '../../shared/facts.js';
import { textKindOf } from '../analysis/effects.js';
import type { Node } from '../parse/tree.js';
import type { ModuleSummary } from './definitions.js';
import type { Script } from './file.js';
import type { Binding } from './scope.js';
import { argumentsOf, isFunction, parametersOf, resultsOf, unquoted, withoutAwait } from './syntax.js';
import type { TestModule } from './test-module.js';

type Origin = Pick<Assertion, 'text' | 'textVia'>;
/** The arguments of the helper that is being followed, by parameter name. */
type Given = ReadonlyMap<string, Node>;

const NOTHING: Given = new Map();
const PASSES_ON =
  /^(?:subscript|attribute|\w+_operator|\w+_comprehension|generator_expression|for_in_clause|list|tuple)$/;
const PLUMBING =
  /^(?:len|str|any|all|list|set|sorted|enumerate|re\.\w+|ast\.(?:parse|walk)|(?:json|yaml|tomllib)\.\w*loads?)$/;
const PATH_FUNCTION = /^(?:str$|pathlib\.|os\.path\.|os\.getcwd)/;
/** Steps that one subject may take, which bounds the work on tangled code. */
const MAX_STEPS = 100;
const MAX_PATH_DEPTH = 16;

/** Traces a value back to the read of a repository file. The trace stops at production code. */
export class FileText {
  readonly #module: TestModule;
  readonly #script: Script;
  readonly #summary: ModuleSummary;
  /** With the working directory moved or files written, a relative path may not name the checkout. */
  readonly #mayBeElsewhere: boolean;
  readonly #writtenTo = memoize(({ writes }: Binding) => writes.map(({ node }) => node));
  #steps = 0;

  constructor(module: TestModule, summary: ModuleSummary) {
    this.#module = module;
    this.#script = module.script;
    this.#summary = summary;
    this.#mayBeElsewhere = /chdir|isolated_filesystem|write|mock_open|pyfakefs/.test(module.script.source.text);
  }

  originOf(subject: Node | undefined): Origin | undefined {
    this.#steps = 0;
    return this.#trace(subject, NOTHING);
  }

  /** What a definition holds or returns, for the files that import it. */
  textOf(value: Node): Definition['text'] {
    const results = isFunction(value) ? resultsOf(value) : [value];
    return results.map((result) => this.originOf(result)?.text).find(Boolean);
  }

  /** Asks whether a file of the repository exists. */
  testsExistence(subject: Node): boolean {
    if (subject.type !== 'call' || !/^(?:exists|is_?file)$/.test(this.#script.calleeOf(subject).last)) return false;
    return this.#kindOfPath(argumentsOf(subject)[0] ?? receiverOf(subject), NOTHING) !== undefined;
  }

  #trace(expression: Node | undefined, given: Given): Origin | undefined {
    if (!expression || ++this.#steps > MAX_STEPS) return undefined;
    const node = withoutAwait(expression);
    if (node.type === 'call') return this.#traceCall(node, given);
    if (this.#script.isRead(node)) return this.#first(this.#valuesOf(node, given), given);
    return PASSES_ON.test(node.type) ? this.#first(node.children, given) : undefined;
  }

  #first(nodes: (Node | undefined)[], given: Given): Origin | undefined {
    const origins: (Origin | undefined)[] = [];
    for (const node of nodes) {
      if (this.#steps >= MAX_STEPS) break;
      origins.push(this.#trace(node, given));
    }
    return origins.find((origin) => origin?.text) ?? origins.find(Boolean);
  }

  #valuesOf(identifier: Node, given: Given): Node[] {
    const binding = this.#script.scopes.lookUp(identifier);
    if (binding?.parameter === undefined) return binding ? this.#writtenTo(binding) : [];
    const argument = given.get(binding.name);
    return argument ? [argument] : this.#module.fixtures.named(binding.name, binding.scope).flatMap(resultsOf);
  }

  #traceCall(call: Node, given: Given): Origin | undefined {
    const script = this.#script;
    const callee = script.calleeOf(call);
    const args = argumentsOf(call);
    if (callee.qualified === 'inspect.getsource') return { text: 'source' };
    if (callee.qualified === 'open' || /^(?:read_text|read_bytes|open)$/.test(callee.last)) {
      const text = this.#kindOfPath(callee.qualified === 'open' ? args[0] : receiverOf(call), given);
      return text && { text };
    }
    if (PLUMBING.test(callee.qualified)) return this.#first(args, given);
    const helper = script.valueOf(call.children[0] as Node);
    if (helper.type === 'function_definition') {
      const names = parametersOf(helper).map((parameter) => script.text(parameter));
      return this.#first(resultsOf(helper), new Map(args.map((arg, index) => [names[index] ?? '', arg])));
    }
    const target = args.length === 0 && callee.steps.length === 0 ? this.#summary.importTargets(callee)[0] : undefined;
    return target === undefined ? this.#trace(receiverOf(call), given) : { textVia: { target } };
  }

  #kindOfPath(path: Node | undefined, given: Given): TextKind | undefined {
    const pieces = path && this.#piecesOf(path, given, 0);
    if (!pieces || (this.#mayBeElsewhere && !pieces.includes('__file__'))) return undefined;
    return textKindOf(pieces.filter((piece) => piece !== '__file__'));
  }

  /** The literal parts of a path, in order; undefined when any part comes from a place that we cannot see. */
  #piecesOf(node: Node, given: Given, depth: number): string[] | undefined {
    const script = this.#script;
    if (node.type === 'string') return [unquoted(script.text(node))];
    if (script.text(node) === '__file__') return ['__file__'];
    if (depth > MAX_PATH_DEPTH || isFunction(node)) return undefined;
    const isName = node.type === 'attribute' || script.isRead(node);
    if (isName && PATH_FUNCTION.test(script.nameOf(node).qualified) && !script.text(node).includes('(')) return [];
    const parts = script.isRead(node) ? this.#valuesOf(node, given) : node.children;
    if (script.isRead(node) && parts.length !== 1) return undefined;
    const pieces = parts.map((part) => this.#piecesOf(part, given, depth + 1));
    return pieces.every((each) => each !== undefined) ? pieces.flat() : undefined;
  }
}

function receiverOf({ children: [callee] }: Node): Node | undefined {
  return callee?.type === 'attribute' ? callee.children[0] : undefined;
}
