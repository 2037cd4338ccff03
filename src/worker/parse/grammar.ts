import { readFile } from 'node:fs/promises';
import { Language, Parser, type Node as WasmNode } from 'web-tree-sitter';
import type { Range } from '../../shared/ranges.js';
import { type Node, refuseDeepNesting, type Tree } from './tree.js';

/** What to leave out of a grammar's trees. */
export interface Pruning {
  /** Node types kept without their children. */
  opaque: ReadonlySet<string>;
  /** Node types not kept; their children take their place. */
  dropped: ReadonlySet<string>;
}

interface Grammar {
  parser: Parser;
  /** By type id; undefined for keywords and punctuation, some of which share a node type's name. */
  namedTypes: (string | undefined)[];
  wanted: string[];
  opaque: ReadonlySet<string>;
}

const loading = new Map<string, Promise<void>>();
const loaded = new Map<string, Grammar>();
let runtime: Promise<void> | undefined;

/** Makes `grammars/tree-sitter-<name>.wasm` ready for {@link parse}, once per thread. */
export function loadGrammar(name: string, pruning: Pruning): Promise<void> {
  if (!loading.has(name)) loading.set(name, load(name, pruning));
  return loading.get(name) as Promise<void>;
}

async function load(name: string, { opaque, dropped }: Pruning): Promise<void> {
  runtime ??= Parser.init();
  const [wasm] = await Promise.all([
    readFile(new URL(`../../../grammars/tree-sitter-${name}.wasm`, import.meta.url)),
    runtime,
  ]);
  const language = await Language.load(wasm);
  const namedTypes = Array.from(language.types, (type, id) =>
    language.nodeTypeIsNamed(id) ? interned(type) : undefined,
  );
  const wanted = namedTypes.filter((type): type is string => type !== undefined && !dropped.has(type));
  loaded.set(name, { parser: new Parser().setLanguage(language), namedTypes, wanted, opaque });
}

/** V8 keeps one copy of each property name, and compares such strings by address. Detectors compare types all the time. */
function interned(type: string): string {
  return Object.keys({ [type]: true })[0] as string;
}

/** Parses `text` into plain nodes, under a root of type `program`. */
export function parse(name: string, text: string): Tree {
  const grammar = loaded.get(name);
  const parsed = grammar?.parser.parse(text);
  if (!grammar || !parsed) throw new Error(`the ${name} grammar is not loaded; await initAst() first`);
  try {
    const top = parsed.rootNode;
    const root: Node = { type: 'program', start: 0, end: text.length, parent: undefined, children: [] };
    const comments: Range[] = [];
    let open = root;
    // One call lists the nodes in source order, and their ranges give back the nesting.
    for (const found of top.descendantsOfType(grammar.wanted)) {
      const start = found.startIndex;
      while (open.parent && start >= open.end) open = open.parent;
      if (found.id === top.id) continue;
      const type = grammar.namedTypes[found.typeId];
      if (type === 'comment') comments.push({ start, end: found.endIndex });
      else if (type && !grammar.opaque.has(open.type)) {
        const node: Node = { type, start, end: found.endIndex, parent: open, children: [] };
        open.children.push(node);
        open = node;
      }
    }
    refuseDeepNesting(root);
    return { root, comments, errors: top.hasError ? errorsUnder(top) : [] };
  } finally {
    parsed.delete();
  }
}

function errorsUnder(top: WasmNode): Range[] {
  const errors: Range[] = [];
  const stack = [top];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const faulty = node.isError ? [] : node.children.filter((child) => child.hasError || child.isMissing);
    if (faulty.length === 0) errors.push({ start: node.startIndex, end: node.endIndex });
    stack.push(...faulty.reverse());
  }
  return errors;
}
