/** Which attributes make a method a test, as far as one file and its project's runner can tell. */
import { contains, type Range, touching } from '../../shared/ranges.js';
import { childOfType, type Node } from '../parse/tree.js';
import {
  type Attribute,
  attributesOf,
  DERIVED_TEST_ATTRIBUTE,
  ROW,
  ROW_SOURCE,
  TEST_ATTRIBUTE,
  withoutSuffix,
} from './attributes.js';
import type { Unit } from './file.js';
import { argumentsOf, membersOf, typeAround } from './syntax.js';

/** `certain` needs no other file. The linker may refute what is `presumed`, and must confirm what is `possible`. */
export type Confidence = 'certain' | 'presumed' | 'possible';

/** Attributes that are common on methods and make no test. */
const ORDINARY =
  /^(?:Trait|Category|Description|Obsolete|Ignore|Explicit|Timeout|MethodImpl|DllImport|LibraryImport|SuppressMessage|Pure|Http[A-Z]\w+|Benchmark|Generated\w+|\w*(?:SetUp|Setup|TearDown|Initialize|Cleanup)|(?:Before|After)\w*|Given|When|Then|Step\w*|Background|Debugger\w+|StackTraceHidden|AssertionMethod|CustomAssertion|UsedImplicitly|Conditional|DoesNotReturn|Member\w*Null\w*|ExcludeFromCodeCoverage|\w*SupportedOSPlatform)$/;
/** What libraries call their test attributes, and projects now and then something else. */
const TEST_LIKE = /(?:Test|TestCase|Scenario|Spec|Specification|Observation|Property)$|^(?:It|Describe)$/;
const TEST_CLASS =
  /(?:Tests?|Specs?|Facts|Fixture|Should|Theories|Properties|[fF]eature|Scenarios)$|^(?:When|Test)[A-Z_]/;
const FRAMEWORK_NAMESPACE = /^(?:Xunit|v3|Framework|UnitTesting|UnitTestFramework|Core|global)$/;
/** The runners that have an attribute of each name. */
const HOMES: [RegExp, RegExp][] = [
  [/^Fact$/, /^xunit$/],
  [/^Theory$/, /^[xn]unit$/],
  [/^Test$/, /^[nt]unit$/],
  [/^TestCase/, /^nunit$/],
  [/TestMethod$/, /^mstest$/],
];
/** What an attribute implements in order to make tests without deriving from a framework's own. */
const BUILDS_TESTS = /^(?:ISimpleTestBuilder|IFactAttribute|ITheoryAttribute)$/;

export class Registration {
  /** The attributes that mark a method which asserts, and which nothing in the file calls. */
  readonly #proven = new Set<string>();
  readonly #used = new Set<string>();

  /** `runners` are those that the file or its project imports. */
  constructor(
    private readonly unit: Unit,
    private readonly runners: string[],
    private readonly checks: Range[],
  ) {
    for (const { name, receiver } of unit.calls) if (!receiver) this.#used.add(name);
    for (const method of unit.nodes('method_declaration').filter((each) => this.looksLikeTest(each))) {
      for (const { name } of attributesOf(method, unit)) this.#proven.add(name);
    }
  }

  /** Whether a method asserts, and is left for a runner to call. */
  looksLikeTest(method: Node): boolean {
    const asserts = touching(this.checks, method).some((check) => contains(method, check));
    return asserts && this.isEntry(method) && !this.#used.has(this.unit.nameOf(method));
  }

  /** Whether a runner could call a method. */
  isEntry(method: Node): boolean {
    const isExtension = /^\(\s*this\s/.test(this.unit.text(childOfType(method, 'parameter_list')));
    return this.unit.has(method, /^public$/) && !this.unit.has(method, /^override$/) && !isExtension;
  }

  /** The attributes of a method that make it a test, or that may. */
  marksOf(method: Node, attributes: Attribute[]): { marks: Attribute[]; confidence: Confidence } | undefined {
    const others = attributes.filter(({ name }) => ![ORDINARY, ROW, ROW_SOURCE].some((known) => known.test(name)));
    const doubted = attributes.filter(({ name }) => TEST_ATTRIBUTE.test(name));
    const ranked: [Attribute[], Confidence][] = [
      [attributes.filter((attribute) => this.#isFrameworks(attribute)), 'certain'],
      [attributes.filter((attribute) => this.#isPresumed(attribute, method, others)), 'presumed'],
      [[...doubted, ...others], 'possible'],
    ];
    const [marks, confidence] = ranked.find(([list]) => list.length > 0) ?? [];
    return marks && confidence && { marks, confidence };
  }

  #isFrameworks(attribute: Attribute): boolean {
    const { name, node } = attribute;
    const { unit, runners } = this;
    if (name === 'Property')
      return argumentsOf(node).length === attribute.named.size && unit.uses(/^(?:FsCheck|Hedgehog)\b/);
    if (derivesFromTest(name, unit)) return true;
    if (!TEST_ATTRIBUTE.test(name)) return false;
    const [written] = node.children;
    const qualifier = written?.type === 'qualified_name' ? unit.typeName(written.children[0]) : undefined;
    if (qualifier !== undefined && FRAMEWORK_NAMESPACE.test(qualifier)) return true;

    const home = HOMES.find(([names]) => names.test(name))?.[1];
    const isForeign = runners.length > 0 && !runners.some((runner) => runner === 'fixie' || home?.test(runner));
    const isHomeMade = !runners.includes('fixie') && this.#isPlain(attribute);
    return (qualifier === undefined && !isForeign && !isHomeMade) || this.#proven.has(name);
  }

  #isPresumed(attribute: Attribute, method: Node, others: Attribute[]): boolean {
    const { name, node, named } = attribute;
    const { unit } = this;
    const type = typeAround(method);
    const isDerived = DERIVED_TEST_ATTRIBUTE.test(name);
    if (!type || !(isDerived || others.includes(attribute)) || TEST_ATTRIBUTE.test(name)) return false;
    const isInTestClass = TEST_CLASS.test(unit.nameOf(type));
    // NUnit's `[Property("key", value)]` only labels a test.
    const isTestLike = TEST_LIKE.test(name) && (name !== 'Property' || argumentsOf(node).length === named.size);
    if (this.#proven.has(name) && (isDerived || isTestLike || isInTestClass) && (isDerived || this.isEntry(method))) {
      return isDerived || isTestLike || (!this.#isPlain(attribute) && !unit.has(method, /^static$/));
    }
    if (this.#isPlain(attribute)) return false;
    const givesNothing = /\b(?:void|Task|ValueTask|IEnumerator)\b/.test(unit.resultTypeOf(method));
    // A class inside a test class is as likely to be a sample for the code under test.
    if (isDerived) return isInTestClass || (givesNothing && !typeAround(type));
    const isLikely = (isTestLike && isInTestClass) || this.#lacksKnownTests(type);
    return isLikely && this.isEntry(method) && (givesNothing || name === 'Property');
  }

  /** A whole class called `…Tests` holds tests. If no attribute that is known marks them, its other attributes do. */
  #lacksKnownTests(type: Node): boolean {
    const { unit } = this;
    const isWhole =
      !typeAround(type) && !unit.has(type, /^(?:abstract|partial|static)$/) && unit.basesOf(type).length === 0;
    if (!isWhole || !unit.nameOf(type).endsWith('Tests')) return false;
    const isKnown = (name: string) =>
      [TEST_ATTRIBUTE, DERIVED_TEST_ATTRIBUTE, TEST_LIKE].some((names) => names.test(name)) || this.#proven.has(name);
    return !membersOf(type).some((member) => attributesOf(member, unit).some(({ name }) => isKnown(name)));
  }

  /** Whether it is a class of this file that derives from `Attribute` and no more. */
  #isPlain({ name, node }: Attribute): boolean {
    const { unit } = this;
    return classesOf(name, unit)
      .slice(0, 1)
      .some((type) => {
        const holder = typeAround(type);
        const isVisible = !holder || contains(holder, node) || unit.text(node).includes(`${unit.nameOf(holder)}.`);
        return isVisible && unit.basesOf(type).join() === 'Attribute';
      });
  }
}

/** Whether an attribute of this file derives from a framework's. */
export function derivesFromTest(name: string, unit: Unit): boolean {
  const bases = classesOf(name, unit).flatMap((type) => unit.basesOf(type));
  return bases.some(
    (base) =>
      BUILDS_TESTS.test(base) ||
      (base.endsWith('Attribute') &&
        [TEST_ATTRIBUTE, DERIVED_TEST_ATTRIBUTE].some((names) => names.test(withoutSuffix(base)))),
  );
}

export function classesOf(attribute: string, unit: Unit): Node[] {
  return [...unit.lineageOf(`${attribute}Attribute`), ...unit.lineageOf(attribute)];
}
