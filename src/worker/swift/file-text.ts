import type { Assertion, Definition, TextKind } from '../../shared/facts.js';
import { textKindOf } from '../analysis/effects.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import type { Declaration } from './declarations.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node } from './parse.js';
import { bare, type Call, callAt, isIdentifier, nameOf, stringOf } from './syntax.js';

/** A file that is read, by the expressions that make up its path; or a helper of another file that may read one. */
interface Read {
  path: Node[];
  helper?: string;
}

const IN_CHECKOUT = /^(?:#filePath|#file|currentDirectoryPath)$/;
const ROOT_NAME = /^(?:repo|repository|package|project|sources?)(?:Root|Dir|Directory|URL)/;
const ELSEWHERE = /^(?:Bundle|NSTemporaryDirectory|UUID|temporaryDirectory)$/;
/** These pass on their first argument's text. */
const CONVERSIONS = /^(?:String|Data|Array|Set|XCTUnwrap|#require)$/;
/** Expressions that one subject may lead through, which bounds the work on tangled code. */
const MAX_STEPS = 100;

/** Traces values back to the files of the repository that they were read from. */
export class FileText {
  /** By where a path's nodes start. Every assertion on one variable leads to the same path. */
  readonly #kinds = new Map<string, TextKind | undefined>();

  constructor(
    private readonly file: SwiftFile,
    private readonly symbols: SymbolTable,
  ) {}

  originOf(subject: Node[]): Pick<Assertion, 'text' | 'textVia'> {
    const read = this.#readBehind(subject, new Set());
    if (!read) return {};
    if (!read.helper) return { text: this.kindOfPath(read.path) };
    const target = this.symbols.target({ kind: 'global', name: read.helper });
    return { textVia: { target, path: this.kindOfPath(read.path) } };
  }

  /** What a helper returns or a property holds. */
  textOf({ body, header }: Declaration): Definition['text'] {
    const value = body ? [body] : header.slice(header.findIndex(({ text }) => text === '=' || text === '{'));
    const read = this.#readBehind(value[0]?.text === '=' ? value.slice(1) : value, new Set());
    if (!read || read.helper) return undefined;
    return (
      this.kindOfPath(read.path) ?? (body && this.#leadsIntoCheckout(this.file.trail(read.path)) ? 'given' : undefined)
    );
  }

  kindOfPath(path: Node[]): TextKind | undefined {
    const key = path.map(({ start }) => start).join();
    if (!this.#kinds.has(key)) this.#kinds.set(key, this.#kindOfTrail(this.file.trail(path)));
    return this.#kinds.get(key);
  }

  #kindOfTrail(trail: Node[]): TextKind | undefined {
    const pieces = trail.flatMap((node) => stringOf(node) ?? []);
    const isWrittenOut = trail.every((node) => !this.file.isUse(node) || node.text === 'URL');
    if (!isWrittenOut && !this.#leadsIntoCheckout(trail)) return undefined;
    // A trail is in no useful order, and the piece that names the file decides.
    const namesFile = (piece: string) => Number(/\w\.\w+$/.test(piece));
    return textKindOf(pieces.toSorted((a, b) => namesFile(a) - namesFile(b)));
  }

  #leadsIntoCheckout(trail: Node[]): boolean {
    const isRoot = (node: Node) =>
      IN_CHECKOUT.test(node.text) || (ROOT_NAME.test(node.text) && this.file.lookUp(node).length === 0);
    return trail.some(isRoot) && !trail.some(({ text }) => ELSEWHERE.test(text));
  }

  /** Text that passes through any other function is that function's result, and no longer the file's. */
  #readBehind(expression: Node[], seen: Set<Node>): Read | undefined {
    const nodes = bare(expression);
    const root = nodes.find((node) => node.kind !== 'operator' && !/^(?:try|return|[Ss]elf|\.)$/.test(node.text));
    if (!root || seen.has(root) || seen.size > MAX_STEPS) return undefined;
    seen.add(root);
    if (root.text === '(') return this.#readBehind(root.children, seen);
    if (root.text === '{') return this.#readBehind(this.file.statementsIn(root).at(-1)?.nodes ?? [], seen);
    if (!isIdentifier(root)) return undefined;

    const call = callAt(root);
    const path = pathReadBy(root.text === 'FileManager' ? callAt(nodes[nodes.indexOf(root) + 4]) : call);
    if (path) return { path };
    if (call && CONVERSIONS.test(call.name)) return this.#readBehind(call.args[0]?.value ?? [], seen);
    const given = call?.args.flatMap(({ value }) => value) ?? [];
    const bindings = this.file.lookUp(root);
    if (bindings.length === 0) return this.#helperElsewhere(root, given);
    for (const { values } of bindings) {
      for (const value of values) {
        if (seen.size > MAX_STEPS) return undefined;
        const read = this.#readBehind(value, seen);
        if (read) return { ...read, path: [...read.path, ...given] };
      }
    }
    return undefined;
  }

  #helperElsewhere(root: Node, given: Node[]): Read | undefined {
    const mayRead = given.length === 0 || flatten(given).some(({ kind }) => kind === 'string');
    return mayRead && /^[a-z]/.test(root.text) ? { path: given, helper: nameOf(root) } : undefined;
  }
}

/** `String(contentsOf:)`, `Data(contentsOf:)` and `FileManager`'s `contents(atPath:)`. */
export function pathReadBy(call: Call | undefined): Node[] | undefined {
  const [first] = call?.args ?? [];
  const reads = /^(?:(?:NS)?(?:String|Data) contentsOf(?:File)?|contents atPath)$/.test(
    `${call?.name} ${first?.label}`,
  );
  return reads ? first?.value : undefined;
}
