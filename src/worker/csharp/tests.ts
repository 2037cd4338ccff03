import { childOfType, find, type Node } from '../parse/tree.js';
import { type Attribute, attributesOf, ROW, ROW_SOURCE, type Runner, SKIP_ATTRIBUTE, skips } from './attributes.js';
import type { Unit } from './file.js';
import { classesOf, type Registration } from './registration.js';
import { bodyOf, childrenOfType, isLambda, typeAround } from './syntax.js';

/** A method that is, or may be, a test. In MSpec it is a field. */
export interface Site {
  method: Node;
  attributes: Attribute[];
  skipped: boolean;
  cases: number | null;
  /** The attribute that another file has to explain. */
  foreign?: { name: string; presumed: boolean };
}

/** What Fixie's conventions are commonly told to run around the tests. */
const FIXIE_HOOK = /^(?:(?:Fixture|Class)?(?:Set[uU]p|Tear[dD]own)|Dispose|Initialize)(?:Async)?$/;

export function findSites(unit: Unit, registration: Registration, runners: Runner[]): Site[] {
  const methods = unit.nodes('method_declaration');
  const marked = methods.flatMap((method) => siteOf(method, unit, registration) ?? []);
  const specifications = unit
    .nodes('field_declaration')
    .filter((field) => delegateOf(field, unit) === 'It' && (runners.includes('mspec') || isLambda(bodyOf(field))));
  const byConvention =
    runners.includes('fixie') && !marked.some(isCertain) ? methods.filter((method) => isFixieTest(method, unit)) : [];
  const plain = [...specifications, ...byConvention];
  return [...marked.filter(({ method }) => !plain.includes(method)), ...plain.map((member) => plainSite(member, unit))];
}

/** The type of a field, by which MSpec tells its specifications and hooks. */
export function delegateOf(field: Node, unit: Unit): string {
  return unit.typeName(childOfType(field, 'variable_declaration')?.children[0]);
}

function isFixieTest(method: Node, unit: Unit): boolean {
  const type = typeAround(method);
  const isTestClass = type !== undefined && unit.nameOf(type).endsWith('Tests') && !unit.has(type, /^abstract$/);
  return (
    isTestClass &&
    unit.has(method, /^public$/) &&
    !unit.has(method, /^(?:static|override)$/) &&
    !FIXIE_HOOK.test(unit.nameOf(method))
  );
}

function plainSite(member: Node, unit: Unit): Site {
  const attributes = attributesOf(member, unit);
  const skipped = !bodyOf(member) || attributes.some(({ name }) => SKIP_ATTRIBUTE.test(name));
  return { method: member, attributes, skipped, cases: combinations(member, unit) };
}

export function isCertain({ foreign }: Site): boolean {
  return foreign?.presumed !== false;
}

function siteOf(method: Node, unit: Unit, registration: Registration): Site | undefined {
  const attributes = attributesOf(method, unit);
  const { marks = [], confidence } = registration.marksOf(method, attributes) ?? {};
  if (!marks[0]) return undefined;

  const rows = attributes.filter(({ name }) => ROW.test(name));
  const hasSource = attributes.some(({ name }) => ROW_SOURCE.test(name));
  const stops = (attribute: Attribute) => skips(attribute, unit) || alwaysSkips(attribute.name, unit);
  const skipped =
    !bodyOf(method) ||
    marks.every(stops) ||
    attributes.some((attribute) => SKIP_ATTRIBUTE.test(attribute.name)) ||
    (rows.length > 0 && !hasSource && rows.every(stops));
  const foreign = confidence === 'certain' ? undefined : { name: marks[0].name, presumed: confidence === 'presumed' };
  return { method, attributes, skipped, cases: hasSource ? null : rows.length || combinations(method, unit), foreign };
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
