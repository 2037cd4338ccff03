import type { Gate } from '../../shared/facts.js';
import { truthOf } from '../analysis/constants.js';
import { MACHINE_PATH } from '../analysis/effects.js';
import type { View } from '../analysis/view.js';
import { ancestor, childOfType, find, type Node } from '../parse/tree.js';
import type { Classes } from './classes.js';
import { readsHome } from './effects.js';
import type { Script } from './file.js';
import type { Mark, Marks } from './marks.js';
import { decorated, isDefinition, ownerOf, statementOf } from './syntax.js';
import type { Site } from './tests.js';

const CONDITIONAL = /^skip_?(?:if|unless)$/i;
const BRANCH =
  /^(?:(?:if|for|while|try)_statement|(?:elif|except|case)_clause|boolean_operator|conditional_expression)$/;
const DEPENDENCY =
  /^(?:shutil\.which|os\.(?:environ|getenv)\b|distutils\.spawn\.find_executable)|\.cuda\.|\.getoption$/;
export const SETUP = /^(?:(?:async)?[sS]et[uU]p(?:Class|Module|TestData|_(?:method|class|module|function))?)$/;

/** Which tests never run, and which run only under a condition. */
export class Skips {
  readonly gates: Gate[] = [];
  /** The functions, classes and the module that skip whenever they run. */
  readonly #always = new Set<Node>();
  readonly #script: Script;
  readonly #classes: Classes;

  constructor(script: Script, classes: Classes, marks: Marks, view: View) {
    this.#script = script;
    this.#classes = classes;
    const holders = [script.root, ...script.nodes('class_definition'), ...script.nodes('function_definition')];
    for (const mark of holders.flatMap((holder) => marks.on(holder))) this.#readMark(mark, view);
    for (const node of [...script.nodes('call'), ...script.nodes('raise_statement')]) {
      if (isSkip(node, script)) this.#readSkip(node);
      else if (script.called(node) === 'pytest.importorskip') this.#gate(ownerOf(node) ?? script.root, node);
    }
  }

  skips({ fn, runsIn }: Site): boolean {
    if (this.#always.has(fn) || this.#always.has(this.#script.root)) return true;
    return runsIn.length > 0 && runsIn.every((cls) => this.#skipsClass(cls));
  }

  /** Whether a function or class is marked as skipped, or skips itself. */
  isMarked(definition: Node): boolean {
    return this.#always.has(definition);
  }

  /** Whether a class skips every test that it has or inherits. */
  skipsAllOf(cls: Node): boolean {
    return this.#always.has(this.#script.root) || this.#skipsClass(cls);
  }

  #skipsClass(cls: Node): boolean {
    const setups = ['setUp', 'setUpClass', 'setup_method', 'setup_class'].map((name) =>
      this.#classes.member(cls, name),
    );
    const outer = ownerOf(cls);
    return (
      [...this.#classes.lineageOf(cls), ...setups].some((holder) => holder && this.#always.has(holder)) ||
      (outer !== undefined && this.#skipsClass(outer))
    );
  }

  #readMark({ name, node, on }: Mark, view: View): void {
    const script = this.#script;
    if (name === 'skip' || (name === 'xfail' && script.keyword(node, 'run')?.type === 'false')) {
      // `if windows: pytestmark = pytest.mark.skip`.
      const branch = on === script.root ? ancestor(node, ({ type }) => BRANCH.test(type)) : undefined;
      if (branch) this.#gate(on, branch.children[0] as Node);
      else this.#always.add(on);
    }
    const condition = CONDITIONAL.test(name) ? script.argument(node, 0, 'condition') : undefined;
    if (!condition) return;
    // pytest evaluates a condition that is given as a string.
    const holds = script.stringOf(condition) === undefined ? truthOf(script.valueOf(condition), view) : undefined;
    if (holds === undefined) this.#gate(on, condition);
    else if (holds !== /unless/i.test(name)) this.#always.add(on);
  }

  #readSkip(node: Node): void {
    const owner = ownerOf(node) ?? this.#script.root;
    const branch = ancestor(node, (above) => above === owner || BRANCH.test(above.type));
    const statement = statementOf(node);
    const before = statement.parent?.children.filter(({ start }) => start < statement.start) ?? [];
    const exit = before.find((each) => !isDefinition(each) && find(each, ({ type }) => type === 'return_statement'));
    const guard = branch === owner ? exit : branch;
    if (guard)
      this.#gate(owner, childOfType(guard, 'block') === guard.children[0] ? node : (guard.children[0] ?? node));
    else this.#always.add(owner);
  }

  #gate(holder: Node, condition: Node): void {
    const script = this.#script;
    const isSetup = holder.type === 'function_definition' && SETUP.test(script.titleOf(holder));
    const guarded = isSetup ? (ownerOf(holder) ?? script.root) : holder;
    const suite = guarded === script.root || guarded.type === 'class_definition';
    this.gates.push({ ...script.source.span(decorated(guarded)), suite, on: subjectOf(condition, script) });
  }
}

/** `pytest.skip()`, `pytest.xfail()`, `self.skipTest()` or `raise SkipTest`. */
export function isSkip(node: Node, script: Script): boolean {
  const [first] = node.children;
  if (node.type === 'raise_statement') return !!first && /SkipTest$|^Skipped$/.test(script.calleeOf(first).last);
  if (node.type !== 'call') return false;
  const { qualified, last } = script.calleeOf(node);
  return last === 'skipTest' || qualified === 'pytest.skip' || qualified === 'pytest.xfail';
}

function subjectOf(condition: Node, script: Script): Gate['on'] {
  const isMachine = (node: Node): boolean =>
    readsHome(node, script) || (node.type === 'string' && MACHINE_PATH.test(script.stringOf(node) ?? ''));
  const isDependency = (node: Node): boolean =>
    /^(?:identifier|attribute)$/.test(node.type) && DEPENDENCY.test(script.nameOf(node).qualified);
  if (mentions(condition, isMachine, script)) return 'machine';
  // `if os.environ.get("CI")` turns a test off in one place; it is no opt-in.
  const isAboutCi = mentions(condition, (node) => /^["'](?:CI|GITHUB_ACTIONS)["']$/.test(script.text(node)), script);
  return !isAboutCi && mentions(condition, isDependency, script) ? 'dependency' : 'platform';
}

function mentions(root: Node, test: (node: Node) => boolean, script: Script, seen = new Set<Node>()): boolean {
  const leadsThere = (node: Node): boolean => {
    const writes = script.isRead(node) ? (script.scopes.lookUp(node)?.writes ?? []) : [];
    return writes.some(({ node: value }) => !seen.has(value) && mentions(value, test, script, seen.add(value)));
  };
  return find(root, (node) => test(node) || leadsThere(node)) !== undefined;
}
