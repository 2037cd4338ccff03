import type { Block } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import { ancestor, childOfType, find, type Node } from '../parse/tree.js';
import { attributesOf, skips } from './attributes.js';
import type { Unit } from './file.js';
import { attributeKey, bodyOf, declaredName, isLambda, membersOf, typeAround } from './syntax.js';
import { delegateOf, type Site } from './tests.js';

const ACTS = /^(?:invocation|await|throw|\w*object_creation|\w+_access|assignment)_(?:expression|statement)$/;
const MSPEC_HOOKS = new Map<string, 'setup' | 'teardown'>([
  ['Establish', 'setup'],
  ['Because', 'setup'],
  ['Cleanup', 'teardown'],
]);

/** Test methods, the classes that hold them, and those classes' hooks. */
export function blocksOf(sites: Site[], unit: Unit, symbols: SymbolTable): Block[] {
  const suites = unit.types.filter((type) => sites.some(({ method }) => contains(type, method)));
  return [
    ...suites.flatMap((type) => [suiteOf(type, unit), ...hooksOf(type, unit)]),
    ...sites.map((site) => testOf(site, unit, symbols)),
  ];
}

function blockOf(kind: Block['kind'], node: Node, title: string, unit: Unit): Block {
  const line = unit.source.lineAt((declaredName(node) ?? node).start);
  return { ...unit.source.span(node), line, kind, title, cases: 1, skipped: false, focused: false };
}

function testOf({ method, skipped, cases, foreign }: Site, unit: Unit, symbols: SymbolTable): Block {
  const body = bodyOf(method);
  return {
    ...blockOf('test', method, unit.nameOf(method), unit),
    skipped,
    cases,
    empty: !body || !find(body, ({ type }) => ACTS.test(type)),
    via: foreign && {
      target: symbols.target({ kind: 'global', name: attributeKey(foreign.name) }),
      presumed: foreign.presumed,
    },
  };
}

export function suiteOf(type: Node, unit: Unit): Block {
  const parts = unit.has(type, /^partial$/)
    ? unit.types.filter((each) => unit.nameOf(each) === unit.nameOf(type))
    : [type];
  const attributes = parts.flatMap((part) => attributesOf(part, unit));
  const fixtures = attributes.filter(({ name }) => name === 'TestFixture');
  const others = attributes.filter(({ name }) => name !== 'TestFixture');
  const title = [...(typeAround(type) ? [] : namespacesOf(type, unit)), unit.nameOf(type)].join('.');
  // The tests of an abstract class run once for each class that derives from it.
  const isOpen = unit.has(type, /^abstract$/) || others.some(({ name }) => name === 'TestFixtureSource');
  return {
    ...blockOf('suite', type, title, unit),
    cases: isOpen ? null : fixtures.length || 1,
    skipped:
      others.some((attribute) => skips(attribute, unit)) ||
      (fixtures.length > 0 && fixtures.every((fixture) => skips(fixture, unit))),
  };
}

function namespacesOf(node: Node, unit: Unit): string[] {
  const around = ancestor(node, ({ type }) => type === 'namespace_declaration');
  if (around) return [...namespacesOf(around, unit), unit.text(around.children[0])];
  return unit.nodes('file_scoped_namespace_declaration').map(({ children }) => unit.text(children[0]));
}

function hooksOf(type: Node, unit: Unit): Block[] {
  const own = membersOf(type).flatMap((member) => {
    const kind = hookKindOf(member, unit);
    return kind ? [blockOf(kind, member, '', unit)] : [];
  });
  const inherited = inheritedTeardownOf(type, unit);
  return inherited ? [blockOf('teardown', inherited, '', unit), ...own] : own;
}

/** The part of a class's head that stands for the teardowns of its bases and its other parts. */
export function inheritedTeardownOf(type: Node, unit: Unit): Node | undefined {
  return childOfType(type, 'base_list') ?? (unit.has(type, /^partial$/) ? declaredName(type) : undefined);
}

export function hookKindOf(member: Node, unit: Unit): 'setup' | 'teardown' | undefined {
  if (member.type === 'constructor_declaration') return 'setup';
  if (member.type === 'field_declaration')
    return isLambda(bodyOf(member)) ? MSPEC_HOOKS.get(delegateOf(member, unit)) : undefined;
  if (member.type !== 'method_declaration') return undefined;
  const names = [unit.nameOf(member), ...attributesOf(member, unit).map(({ name }) => `[${name}]`)];
  const isNamed = (pattern: RegExp) => names.some((name) => pattern.test(name));
  // An override carries no attribute of its own.
  const overridesTeardown = unit.has(member, /^override$/) && isNamed(/^(?:TearDown|(?:Test)?Cleanup)(?:Async)?$/i);
  if (overridesTeardown || isNamed(/^(?:Dispose(?:Async)?|\[(?:TearDown|TestCleanup|After)\])$/)) return 'teardown';
  return isNamed(/^(?:InitializeAsync|\[(?:(?:OneTime)?SetUp|(?:Test|Class)Initialize|Before)\])$/)
    ? 'setup'
    : undefined;
}
