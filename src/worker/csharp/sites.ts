import { childOfType, find, type Node } from '../tree.js';
import {
  type Attribute,
  attributesOf,
  DERIVED_TEST_ATTRIBUTE,
  ROW,
  ROW_SOURCE,
  SKIP_ATTRIBUTE,
  skips,
  TEST_ATTRIBUTE,
  withoutSuffix,
} from './attributes.js';
import { bodyOf, childrenOfType, declaredName, isFunction } from './syntax.js';
import type { Unit } from './unit.js';

/** A method that is, or may be, a test. */
export interface Site {
  method: Node;
  attributes: Attribute[];
  skipped: boolean;
  cases: number | null;
  /** The attribute that another file has to explain. */
  foreign?: { name: string; presumed: boolean };
}

/** Attributes that are common on methods and make no test. */
const ORDINARY =
  /^(?:Trait|Category|Description|Obsolete|Ignore|Explicit|Timeout|MethodImpl|DllImport|LibraryImport|SuppressMessage|Pure|Http[A-Z]\w+|Benchmark|Generated\w+|\w*(?:SetUp|Setup|TearDown|Initialize|Cleanup))$/;

export function findSites(unit: Unit): Site[] {
  return unit.nodes('method_declaration').flatMap((method) => siteOf(method, unit) ?? []);
}

export function isCertain({ foreign }: Site): boolean {
  return foreign?.presumed !== false;
}

function siteOf(method: Node, unit: Unit): Site | undefined {
  const attributes = attributesOf(method, unit);
  const own = attributes.filter(({ name }) => makesTest(name, unit));
  const derived = attributes.filter(({ name }) => DERIVED_TEST_ATTRIBUTE.test(name));
  const unknown = attributes.filter(({ name }) => ![ORDINARY, ROW, ROW_SOURCE].some((known) => known.test(name)));
  const marks = [own, derived, unknown].find((list) => list.length > 0);
  if (!marks?.[0]) return undefined;

  const rows = attributes.filter(({ name }) => ROW.test(name));
  const hasSource = attributes.some(({ name }) => ROW_SOURCE.test(name));
  const stops = (attribute: Attribute) => skips(attribute, unit) || alwaysSkips(attribute.name, unit);
  const skipped =
    !bodyOf(method) ||
    marks.every(stops) ||
    attributes.some((attribute) => SKIP_ATTRIBUTE.test(attribute.name)) ||
    (rows.length > 0 && !hasSource && rows.every(stops));
  const foreign = marks === own ? undefined : { name: marks[0].name, presumed: marks === derived };
  return { method, attributes, skipped, cases: hasSource ? null : rows.length || combinations(method, unit), foreign };
}

/** Whether an attribute is a framework's, or derives from one in this file. */
export function makesTest(name: string, unit: Unit): boolean {
  if (TEST_ATTRIBUTE.test(name) || (name === 'Property' && unit.uses(/^FsCheck\b/))) return true;
  const bases = classesOf(name, unit).flatMap((type) => unit.basesOf(type).map(withoutSuffix));
  return bases.some((base) => TEST_ATTRIBUTE.test(base) || DERIVED_TEST_ATTRIBUTE.test(base));
}

/** Whether an attribute of this file sets `Skip` in its constructor, whatever the machine. */
export function alwaysSkips(name: string, unit: Unit): boolean {
  const setsSkip = ({ type, parent, children: [left, right] }: Node) => {
    if (type !== 'assignment_expression' || !/^(?:this\.|base\.)?Skip$/.test(unit.text(left))) return false;
    const holder = parent?.type === 'expression_statement' ? parent.parent : parent;
    const isFirst = holder?.children[0] === parent || holder === parent;
    return isFirst && holder?.parent?.type === 'constructor_declaration' && unit.stringOf(right) !== undefined;
  };
  return classesOf(name, unit).some((type) => find(type, setsSkip));
}

function classesOf(attribute: string, unit: Unit): Node[] {
  return [...unit.lineageOf(`${attribute}Attribute`), ...unit.lineageOf(attribute)];
}

/** NUnit runs every combination of its parameters' `[Values(…)]`. */
function combinations(method: Node, unit: Unit): number | null {
  if (attributesOf(method, unit).some(({ name }) => name === 'Pairwise' || name === 'Sequential')) return null;
  let product = 1;
  for (const parameter of childrenOfType(childOfType(method, 'parameter_list'), 'parameter')) {
    const values = attributesOf(parameter, unit).find(({ name }) => name === 'Values');
    product *= values?.node.children[1]?.children.length ?? 0;
  }
  return product || null;
}

/** The type that a method declares as its result. */
export function resultTypeOf(declaration: Node, unit: Unit): string {
  const { children } = declaration;
  return isFunction(declaration) ? unit.text(children[children.indexOf(declaredName(declaration) as Node) - 1]) : '';
}
