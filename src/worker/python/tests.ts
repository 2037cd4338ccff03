/** Which functions pytest and unittest run as tests. */
import type { RunnerSettings, TestClass } from '../../shared/facts.js';
import type { Node } from '../parse/tree.js';
import type { Classes } from './classes.js';
import type { Script } from './file.js';
import { assignedValue } from './scope.js';
import { argumentsOf, ownerOf } from './syntax.js';

export interface Site {
  fn: Node;
  /** The classes that it runs in, which may be heirs of the one that it is written in. Empty for a plain function. */
  runsIn: Node[];
  /** Nothing in this file makes it a test. Another file may inherit or import it, or hold its base class. */
  doubtful?: boolean;
  /** Its name suits only unittest's rule, or only pytest's. */
  only?: 'case' | 'named';
}

const PYTEST_FILE = /(?:^|[\\/])test_[^\\/]*$|_test\.py$/i;
const TEST_CASE = /TestCase|Tests?(?:Base)?$|TestBase|^Test[A-Z]\w*Case$/;
/** pytest's default, and the lower-case form that `python_classes` is most often set to. */
const TEST_CLASS = /^(?:Test|test_)/;
const NOT_A_TEST =
  /^(?:\w*fixture|nottest|abstractmethod|\w*property|setter|overload|(?:async)?contextmanager|composite)$/;

export class Collection {
  readonly sites: Site[];
  /** pytest takes this module for one of tests. */
  readonly byPytest: boolean;
  /** The project's own rules for names are known. */
  readonly isConfigured: boolean;
  readonly #script: Script;
  readonly #classes: Classes;
  /** The names that the module takes away from the runner, by `del` or `__test__ = False`. */
  readonly #withdrawn: Set<string>;
  /** Those that it hands to the runner by `__test__ = True`. */
  readonly #offered: Set<string>;
  readonly #isOff: boolean;
  readonly #classNames: RegExp;
  readonly #functionNames: RegExp;
  readonly #deselected: string[];

  constructor(file: string, script: Script, classes: Classes, settings: RunnerSettings['pytest']) {
    this.#script = script;
    this.#classes = classes;
    this.#withdrawn = new Set([...deletedNames(script), ...switchedNames(script, 'false')]);
    this.#offered = new Set(switchedNames(script, 'true'));
    this.#classNames = settings ? new RegExp(settings.classes) : TEST_CLASS;
    this.#functionNames = new RegExp(settings?.functions ?? '^test');
    this.isConfigured = settings !== undefined;
    this.#deselected = settings?.deselected ?? [];
    this.#isOff = classes.ownMember(script.root, '__test__')?.type === 'false';
    // A test's usual name counts despite `python_files`: such a file is only read if it is asked for.
    const isNamed = PYTEST_FILE.test(file) || (settings?.collected ?? isMostlyTests(script));
    this.byPytest = isNamed && !this.#isOff && !/(?:^|[\\/])conftest\.py$/.test(file);
    this.sites = script.nodes('function_definition').flatMap((fn) => this.#siteOf(fn) ?? []);
  }

  /** Derives from `TestCase`, as far as the names of its imported bases tell. */
  isTestCase(cls: Node): boolean {
    return this.#classes.foreignBasesOf(cls).some((base) => this.namesTestCase(base));
  }

  namesTestCase(base: Node): boolean {
    return TEST_CASE.test(this.#script.calleeOf(base).last);
  }

  /** The imported base that may bring tests, hooks or a `TestCase` with it. */
  importedBaseOf(cls: Node): Node | undefined {
    return this.#classes.foreignBasesOf(cls).findLast((base) => this.mayBringTests(base));
  }

  mayBringTests(base: Node): boolean {
    const { binding, qualified } = this.#script.nameOf(base);
    return !!binding?.imports.length && !/^(?:abc|typing|enum)\./.test(qualified);
  }

  /** When the runner makes a suite of a class, leaving aside what it inherits. */
  whenRun(cls: Node): TestClass['runs'] {
    if (!this.#isFound(cls)) return 'never';
    if (this.#classNames.test(this.#script.titleOf(cls))) return 'named';
    if (this.#isHandedOn(cls)) return 'always';
    return this.isNamedAsSuite(cls) ? 'presumed' : 'case';
  }

  /** `class OrderTests(Shop)` is a suite even where `Shop` cannot be found. */
  isNamedAsSuite(cls: Node): boolean {
    const script = this.#script;
    return (
      /^Test|Tests?$|TestCase$/.test(script.titleOf(cls)) ||
      argumentsOf(cls).some((base) => /Test|Case$/.test(script.text(base)))
    );
  }

  /** What the class itself says with `__test__`. */
  isEnabled(cls: Node): boolean | undefined {
    if (this.#offered.has(this.#script.titleOf(cls)) || this.#script.decorator(cls, /^istest$/)) return true;
    const value = this.#classes.ownMember(cls, '__test__');
    return value?.type === 'true' || value?.type === 'false' ? value.type === 'true' : undefined;
  }

  hasConstructor(cls: Node): boolean {
    const isDefined = (name: string) => this.#classes.ownMember(cls, name) !== undefined;
    return isDefined('__init__') || isDefined('__new__') || this.#script.decorator(cls, /^dataclass$/) !== undefined;
  }

  /** As in a node id: `TestCart::test_total`. */
  fullNameOf(definition: Node): string {
    const owner = ownerOf(definition);
    return `${owner ? `${this.fullNameOf(owner)}::` : ''}${this.#script.titleOf(definition)}`;
  }

  isDeselected({ fn, runsIn }: Site): boolean {
    if (this.#deselected.length === 0) return false;
    const names = runsIn.map((cls) => `${this.fullNameOf(cls)}::${this.#script.titleOf(fn)}`);
    return (names.length > 0 ? names : [this.fullNameOf(fn)]).every((name) =>
      this.#deselected.some((prefix) => name.startsWith(prefix)),
    );
  }

  #siteOf(fn: Node): Site | undefined {
    const script = this.#script;
    const name = script.titleOf(fn);
    const owner = ownerOf(fn);
    const isForPytest =
      this.#functionNames.test(name) || this.#offered.has(name) || script.decorator(fn, /^istest$/) !== undefined;
    const isForUnittest = name.startsWith('test') || (name === 'runTest' && !!owner && this.#fallsBackToRunTest(owner));
    if (!(isForPytest || isForUnittest) || script.decorator(fn, NOT_A_TEST)) return undefined;
    if (!owner)
      return isForPytest && this.#isTestFunction(fn) ? { fn, runsIn: [], doubtful: !this.byPytest } : undefined;
    if (!isStatic(owner)) return undefined;

    const only = isForPytest === isForUnittest ? undefined : isForPytest ? 'named' : 'case';
    const heirs = this.#classes.heirsOf(owner).filter((heir) => this.#classes.providerOf(heir, name) === owner);
    const runsIn = heirs.filter(
      (heir) => this.#collectsClass(heir) && only !== (this.isTestCase(heir) ? 'named' : 'case'),
    );
    return runsIn.length > 0 ? { fn, runsIn, only } : { fn, runsIn: heirs, only, doubtful: true };
  }

  #isTestFunction(fn: Node): boolean {
    const name = this.#script.titleOf(fn);
    if (this.#withdrawn.has(name) || (!this.byPytest && this.#script.isUsed(fn))) return false;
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

  /** A class of tests that the module passes to a call, as in `for_each_backend(StoreTests)`, gets subclasses there. */
  #isHandedOn(cls: Node): boolean {
    const script = this.#script;
    const binding = /Test|Mixin/.test(script.titleOf(cls)) ? script.scopes.lookUp(cls.children[0] as Node) : undefined;
    const isArgument = (use: Node): boolean => {
      const list = use.parent?.type === 'tuple' ? use.parent.parent : use.parent;
      return list?.type === 'argument_list' && list.parent?.type === 'call' && !ownerOf(use);
    };
    return binding !== undefined && script.usesOf(binding).some(isArgument);
  }

  /** Whether the runner comes across the class at all. */
  #isFound(cls: Node): boolean {
    const owner = ownerOf(cls);
    if (this.#isOff || this.#script.decorator(cls, NOT_A_TEST)) return false;
    if (!owner) return !this.#withdrawn.has(this.#script.titleOf(cls));
    // pytest looks for classes inside its own, but not inside unittest's.
    return owner.type === 'class_definition' && !this.isTestCase(owner) && this.#collectsClass(owner);
  }

  #collectsClass(cls: Node): boolean {
    const lineage = this.#classes.lineageOf(cls);
    const enabled = lineage.map((each) => this.isEnabled(each)).find((each) => each !== undefined);
    const runs = this.whenRun(cls);
    if (enabled === false || runs === 'never') return false;
    if (this.isTestCase(cls)) return true;
    return this.byPytest && (runs === 'named' || !!enabled) && !lineage.some((each) => this.hasConstructor(each));
  }
}

/** A class that exists once the module is imported, as opposed to one that a function makes. */
export function isStatic(cls: Node): boolean {
  const owner = ownerOf(cls);
  return cls.type === 'class_definition' && (!owner || isStatic(owner));
}

function deletedNames(script: Script): string[] {
  return script
    .nodes('delete_statement')
    .filter((statement) => statement.parent === script.root)
    .flatMap((statement) => script.text(statement).match(/\w+/g) ?? []);
}

function switchedNames(script: Script, to: 'true' | 'false'): string[] {
  return script
    .nodes('assignment')
    .filter((assignment) => assignedValue(assignment)?.type === to && !ownerOf(assignment))
    .flatMap(({ children }) => /^(\w+)\.__test__$/.exec(script.text(children[0]))?.[1] ?? []);
}

/** pytest may be told to collect other names. What such a file holds tells it from a helper. */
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
