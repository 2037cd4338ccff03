/** Which functions pytest and unittest run as tests. */
import type { Node } from '../tree.js';
import type { Classes } from './classes.js';
import { assignedValue } from './scope.js';
import type { Script } from './script.js';
import { ownerOf } from './syntax.js';

export interface Site {
  fn: Node;
  /** The classes that it runs in, which may be heirs of the one that it is written in. Empty for a plain function. */
  runsIn: Node[];
  /** It is a test only if this imported base turns out to be a test case. */
  dependsOn?: Node;
}

const PYTEST_FILE = /(?:^|[\\/])test_[^\\/]*$|_test\.py$/i;
const TEST_CASE = /TestCase|Tests?(?:Base)?$|TestBase|^Test[A-Z]\w*Case$/;
/** pytest's default, and the lower-case form that `python_classes` is most often set to. */
const TEST_CLASS = /^(?:Test|test_)/;
const NOT_A_TEST =
  /^(?:\w*fixture|nottest|abstractmethod|\w*property|setter|overload|(?:async)?contextmanager|composite)$/;

export class Collection {
  readonly sites: Site[];
  readonly #script: Script;
  readonly #classes: Classes;
  /** The names that the module takes away from the runner, by `del` or `__test__ = False`. */
  readonly #withdrawn: Set<string>;
  readonly #byPytest: boolean;

  constructor(file: string, script: Script, classes: Classes) {
    this.#script = script;
    this.#classes = classes;
    this.#withdrawn = withdrawnNames(script);
    this.#byPytest = PYTEST_FILE.test(file) || (!/(?:^|[\\/])conftest\.py$/.test(file) && isMostlyTests(script));
    const isOff = classes.ownMember(script.root, '__test__')?.type === 'false';
    this.sites = isOff ? [] : script.nodes('function_definition').flatMap((fn) => this.#siteOf(fn) ?? []);
  }

  /** Derives from `TestCase`, as far as the names of its imported bases tell. */
  isTestCase(cls: Node): boolean {
    return this.#classes.foreignBasesOf(cls).some((base) => TEST_CASE.test(this.#script.calleeOf(base).last));
  }

  /** The imported base that may bring tests, hooks or a `TestCase` with it. */
  importedBaseOf(cls: Node): Node | undefined {
    return this.#classes.foreignBasesOf(cls).findLast((base) => {
      const { binding, qualified } = this.#script.nameOf(base);
      return binding?.imports.length && !/^(?:abc|typing|enum)\./.test(qualified);
    });
  }

  #siteOf(fn: Node): Site | undefined {
    const name = this.#script.titleOf(fn);
    if (!(name.startsWith('test') || name === 'runTest') || this.#script.decorator(fn, NOT_A_TEST)) return undefined;
    const owner = ownerOf(fn);
    if (!owner) return this.#collectsFunction(fn, name) ? { fn, runsIn: [] } : undefined;
    if (owner.type !== 'class_definition' || (name === 'runTest' && !this.#fallsBackToRunTest(owner))) return undefined;

    const heirs = this.#classes
      .heirsOf(owner)
      .filter((heir) => this.#classes.providerOf(heir, name) === owner && this.#isVisible(heir));
    const runsIn = heirs.filter((heir) => this.#collectsClass(heir));
    if (runsIn.length > 0) return { fn, runsIn };
    const dependsOn = heirs.map((heir) => this.importedBaseOf(heir)).find(Boolean);
    return dependsOn && { fn, runsIn: heirs, dependsOn };
  }

  #collectsFunction(fn: Node, name: string): boolean {
    if (!this.#byPytest || name === 'runTest' || this.#withdrawn.has(name)) return false;
    // unittest runs no plain function, so in its modules one that is used, or that builds the suite, is a helper.
    return !(this.#isUnittestModule() && (this.#script.isUsed(fn) || /^test_?(?:suite|main)$/.test(name)));
  }

  #isUnittestModule(): boolean {
    const script = this.#script;
    return !script.scopes.modules.has('pytest') && script.nodes('class_definition').some((cls) => this.isTestCase(cls));
  }

  #fallsBackToRunTest(cls: Node): boolean {
    const names = this.#classes.lineageOf(cls).flatMap((each) => [...this.#script.scopes.declaredIn(each).keys()]);
    return this.isTestCase(cls) && !names.some((name) => name.startsWith('test'));
  }

  #isVisible(cls: Node): boolean {
    const owner = ownerOf(cls);
    if (this.#classes.member(cls, '__test__')?.type === 'false' || this.#script.decorator(cls, NOT_A_TEST))
      return false;
    if (!owner) return !this.#withdrawn.has(this.#script.titleOf(cls));
    // pytest looks for classes inside its own, but not inside unittest's.
    const isSearched = owner.type === 'class_definition' && !this.isTestCase(owner);
    return isSearched && this.#isVisible(owner) && this.#collectsClass(owner);
  }

  #collectsClass(cls: Node): boolean {
    if (this.isTestCase(cls)) return true;
    const isNamed =
      TEST_CLASS.test(this.#script.titleOf(cls)) || this.#classes.member(cls, '__test__')?.type === 'true';
    const hasConstructor =
      this.#classes.member(cls, '__init__') ??
      this.#classes.member(cls, '__new__') ??
      this.#script.decorator(cls, /^dataclass$/);
    return this.#byPytest && isNamed && !hasConstructor;
  }
}

function withdrawnNames(script: Script): Set<string> {
  const deleted = script
    .nodes('delete_statement')
    .filter((statement) => statement.parent === script.root)
    .flatMap((statement) => script.text(statement).match(/\w+/g) ?? []);
  const switchedOff = script
    .nodes('assignment')
    .filter((assignment) => assignedValue(assignment)?.type === 'false')
    .flatMap(({ children }) => /^(\w+)\.__test__$/.exec(script.text(children[0]))?.[1] ?? []);
  return new Set([...deleted, ...switchedOff]);
}

/** A project may tell pytest to collect files of other names. Such a file differs from a helper by what it holds. */
function isMostlyTests(script: Script): boolean {
  const names = [...script.nodes('function_definition'), ...script.nodes('class_definition')]
    .filter((definition) => !ownerOf(definition) && !script.decorator(definition, /fixture$/))
    .map((definition) => ({ name: script.titleOf(definition), isUsed: script.isUsed(definition) }));
  const tests = names.filter(({ name, isUsed }) => /^(?:test_|Test[A-Z])/.test(name) && !isUsed);
  // A script with a main block calls its own functions.
  const isScript = script.reads.some((node) => script.text(node) === '__name__' && !ownerOf(node));
  const isForPytest = script.scopes.modules.has('pytest') || (script.nodes('assert_statement').length > 0 && !isScript);
  return isForPytest && tests.length * 2 > names.length;
}
