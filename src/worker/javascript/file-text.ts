import { groupBy, memoize } from '../../shared/collections.js';
import type { Assertion, Definition, TextKind } from '../../shared/facts.js';
import { textKindOf } from '../analysis/effects.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import type { ModuleSummary } from './definitions.js';
import { type Call, isName, type Name, type Script } from './file.js';
import { FS_MODULE } from './libraries.js';
import { type Arguments, bind, iteratedBy, NO_ARGUMENTS, pathPieces } from './path-pieces.js';
import type { Binding } from './scope.js';
import { isFunction, returnsOf, unwrap } from './syntax.js';

type Origin = Pick<Assertion, 'text' | 'textVia'>;

const READS = /^(?:readFileSync|readFile|readTextFile|readTextFileSync|file)$/;
const WRITES = /^(?:write|output|copy|cp|append|rename)/;
const PASSES_ON =
  /^(?:member_expression|subscript_expression|unary_expression|binary_expression|ternary_expression|template_string|template_substitution|array|spread_element)$/;
/** Steps that one subject may take, which bounds the work on tangled code. */
const MAX_STEPS = 200;

/**
 * Traces a value back to the read of a repository file, through variables, string methods and helpers.
 * The trace stops at production code: a tokenizer that is fed a docs page is tested on its tokens.
 */
export class FileText {
  readonly #script: Script;
  readonly #summary: ModuleSummary;
  readonly #reads: Set<Node>;
  readonly #written: Set<string | undefined>;
  readonly #pushes: Map<Binding | undefined, Call[]>;
  readonly #sourcesOf = memoize((binding: Binding) => [
    ...binding.values.map(({ node }) => node).filter((value) => !isFunction(value)),
    ...this.#collectedInto(binding),
  ]);
  #steps = 0;

  constructor(script: Script, summary: ModuleSummary, mocked: string[]) {
    this.#script = script;
    this.#summary = summary;
    const onDisk = ({ callee }: Call): boolean =>
      FS_MODULE.test(callee.module) || (callee.from === 'global' && /^(?:Deno|Bun)$/.test(callee.written));
    // With the file system replaced or the working directory moved, a path no longer names the checkout.
    const elsewhere =
      mocked.some((module) => FS_MODULE.test(module)) || script.calls.some(({ name }) => name === 'chdir');
    const calls = elsewhere ? [] : script.calls.filter(onDisk);
    this.#reads = new Set(calls.filter(({ name }) => READS.test(name)).map(({ node }) => node));
    const pushes = this.#reads.size === 0 ? [] : script.calls.filter(({ name }) => name === 'push');
    this.#pushes = groupBy(pushes, ({ callee }) => callee.binding);
    this.#written = new Set(
      calls
        .filter(({ name }) => WRITES.test(name))
        .flatMap(({ name, args }) => args.slice(0, name.startsWith('write') ? 1 : 2))
        .map((path) => pathPieces(path, script)?.join('/')),
    );
  }

  originOf(subject: Node): Origin | undefined {
    this.#steps = 0;
    return this.#trace(subject, NO_ARGUMENTS);
  }

  /** What a definition holds or returns, for the files that import it. */
  textOf(value: Node): Definition['text'] {
    if (this.#reads.size === 0) return undefined;
    const results = isFunction(value) ? returnsOf(value) : [value];
    const fixed = results.map((result) => this.originOf(result)?.text).find(Boolean);
    if (fixed || !isFunction(value)) return fixed;
    // A reader that starts from the checkout and lets its caller finish the path.
    const sample = this.#script.scopes.declaredIn(value).find(({ index }) => index === 0);
    const fromCheckout = (node: Node): boolean => {
      const [path] = this.#reads.has(node) ? this.#script.call(node).args : [];
      const pieces =
        path && (isName(path) && this.#script.scopes.lookUp(path) === sample ? [] : pathPieces(path, this.#script));
      return pieces !== undefined && textKindOf([...pieces, 'any.ts']) !== undefined;
    };
    return find(value, fromCheckout) ? 'given' : undefined;
  }

  kindOfPath(path: Node | undefined, given = NO_ARGUMENTS): TextKind | undefined {
    const pieces = path && pathPieces(path, this.#script, given);
    return pieces && !this.#written.has(pieces.join('/')) ? textKindOf(pieces) : undefined;
  }

  #trace(expression: Node | undefined, given: Arguments): Origin | undefined {
    if (!expression || ++this.#steps > MAX_STEPS) return undefined;
    const node = unwrap(expression);
    if (isName(node)) return this.#traceName(node, given);
    if (node.type === 'call_expression') return this.#traceCall(this.#script.call(node), given);
    if (isFunction(node)) return this.#first(returnsOf(node), given);
    return PASSES_ON.test(node.type) ? this.#first(node.children, given) : undefined;
  }

  /** The first certain origin, or failing that the first that the linker may confirm. */
  #first(nodes: (Node | undefined)[], given: Arguments): Origin | undefined {
    const origins: (Origin | undefined)[] = [];
    for (const node of nodes) {
      if (this.#steps >= MAX_STEPS) break;
      origins.push(this.#trace(node, given));
    }
    return origins.find((origin) => origin?.text) ?? origins.find(Boolean);
  }

  #traceName(node: Node, given: Arguments): Origin | undefined {
    const binding = this.#script.scopes.lookUp(node);
    if (!binding) return undefined;
    if (binding.module?.endsWith('?raw')) return asText(textKindOf([binding.module.slice(0, -'?raw'.length)]));
    if (binding.kind === 'import') return this.#via(this.#script.nameOf(node), undefined);
    const argument = given.get(binding);
    if (argument) return this.#trace(argument.node, argument.given);
    if (binding.kind === 'parameter') return this.#trace(iteratedBy(binding, this.#script), given);
    return this.#first(this.#sourcesOf(binding), given);
  }

  /** What is pushed to a list of offenders, and the conditions that decide it. */
  #collectedInto(binding: Binding): (Node | undefined)[] {
    return (this.#pushes.get(binding) ?? []).flatMap(({ node, args }) => [
      ...args,
      ancestor(node, ({ type }) => type === 'if_statement')?.children[0],
    ]);
  }

  #traceCall({ node, callee, args }: Call, given: Arguments): Origin | undefined {
    if (this.#reads.has(node)) return asText(this.kindOfPath(args[0], given));
    const target = unwrap(node.children[0] ?? node);
    const helper = this.#script.functionOf(target);
    if (helper) return this.#first(returnsOf(helper), bind(helper, args, given, this.#script));
    if (callee.from === 'import' && callee.calls.length === 0) {
      const path = this.kindOfPath(args[0], given);
      return path || args.length === 0 ? this.#via(callee, path) : undefined;
    }
    // `text.includes(…)`, `/pattern/.test(text)`, `JSON.parse(text)`, `files.filter(file => read(file)…)`.
    const receiver = target.type === 'member_expression' ? target.children[0] : undefined;
    const isPlumbing = callee.from === 'global' || (receiver && this.#script.valueOf(receiver).type === 'regex');
    const inputs = isPlumbing && callee.calls.length === 0 ? args : args.filter(isFunction);
    return this.#first([receiver, ...inputs], given);
  }

  #via(name: Name, path: TextKind | undefined): Origin {
    return { textVia: { target: this.#summary.importTarget(name), path } };
  }
}

function asText(text: TextKind | undefined): Origin | undefined {
  return text && { text };
}
