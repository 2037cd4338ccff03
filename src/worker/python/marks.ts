/** What decorators and `pytestmark` say about a test. */
import type { Node } from '../parse/tree.js';
import type { Classes } from './classes.js';
import type { Script } from './file.js';
import { attributeOf, decoratorsOf, isSplat, ownerOf, SEQUENCES } from './syntax.js';

export interface Mark {
  /** Its last name: `skip`, `skipIf`, `parametrize`. */
  name: string;
  /** The call or the name, seen through a variable that holds it. */
  node: Node;
  /** The function, class or module that carries it. */
  on: Node;
}

const TABLE = /^(?:parametrize|expand|parameterized|parameters|named_parameters|data|idata)$/;

export class Marks {
  readonly #script: Script;
  readonly #classes: Classes;
  readonly #own = new Map<Node, Mark[]>();

  constructor(script: Script, classes: Classes) {
    this.#script = script;
    this.#classes = classes;
  }

  /** The marks written on a function, a class or the module. */
  on(holder: Node): Mark[] {
    const known = this.#own.get(holder);
    if (known) return known;
    const script = this.#script;
    const listed = script.scopes.declaredIn(holder).get('pytestmark')?.writes ?? [];
    const written = listed.map(({ node }) => script.valueOf(node));
    const expressions = written.flatMap((node) => (SEQUENCES.has(node.type) ? node.children : [node]));
    const marks = [...decoratorsOf(holder), ...expressions].map((expression) => {
      const value = script.valueOf(expression);
      const node = value.type === 'call' ? value : expression;
      return { name: script.calleeOf(node).last, node, on: holder };
    });
    this.#own.set(holder, marks);
    return marks;
  }

  /** The marks that reach a test from above, when it runs in `cls` or as a plain function. */
  around(cls: Node | undefined): Mark[] {
    if (!cls) return this.on(this.#script.root);
    return [...this.#classes.lineageOf(cls).flatMap((each) => this.on(each)), ...this.around(ownerOf(cls))];
  }

  /** How many cases the marks make of one test; null when only a run can tell. */
  casesOf(marks: Mark[]): number | null {
    const counts = marks.map((mark) => (isTable(mark) ? this.rowsOf(mark) : 1));
    return counts.reduce((product, count) => (product === null || count === null ? null : product * count), 1);
  }

  rowsOf({ name, node }: Mark): number | null {
    if (name !== 'parametrize' && name !== 'expand') return null;
    const table = this.#script.argument(node, name === 'expand' ? 0 : 1, 'argvalues');
    return table ? lengthOf(table, this.#script) : null;
  }
}

export function isTable({ name, node }: Mark): boolean {
  return node.type === 'call' && TABLE.test(name);
}

/** The length of a collection that is written out and never changed. */
export function lengthOf(expression: Node, script: Script): number | null {
  const binding = expression.type === 'identifier' ? script.scopes.lookUp(expression) : undefined;
  const mayGrow = binding && script.usesOf(binding).some((use) => use !== expression && !isTableArgument(use, script));
  const table = script.valueOf(expression);
  if (script.called(table) === 'range' && table.children[1]?.children.length === 1) {
    return script.numberOf(table.children[1].children[0]) ?? null;
  }
  if (!SEQUENCES.has(table.type) || table.children.some(isSplat)) return null;
  return mayGrow && table.type !== 'tuple' ? null : table.children.length;
}

function isTableArgument(use: Node, script: Script): boolean {
  const call = use.parent?.parent;
  return !attributeOf(use) && call?.type === 'call' && TABLE.test(script.calleeOf(call).last);
}
