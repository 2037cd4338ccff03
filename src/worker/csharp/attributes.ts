import { childOfType, type Node, unwrap } from '../parse/tree.js';
import type { Unit } from './file.js';
import { childrenOfType } from './syntax.js';

export type Runner = 'xunit' | 'nunit' | 'mstest' | 'tunit' | 'mspec' | 'nspec' | 'fixie';

export interface Attribute {
  node: Node;
  /** Without namespace, alias or the suffix `Attribute`. */
  name: string;
  /** The values of `Name = value`. */
  named: Map<string, Node>;
}

/** The frameworks' own test attributes. */
export const TEST_ATTRIBUTE = /^(?:Fact|Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)$/;
/** What libraries and projects call the attributes that they derive from those. */
export const DERIVED_TEST_ATTRIBUTE = /\w(?:Fact|Theory|TestMethod)$|^(?:Fact|Theory)[A-Z]|^(?:Unity|Avalonia)Test$/;
export const SKIP_ATTRIBUTE = /^(?:Ignore|Explicit|Skip)$/;
/** Gives a test one case. */
export const ROW = /^(?:InlineData|Inline\w+Data|TestCase|DataRow|Arguments|Example)$/;
/** Gives a test cases that only a run can count. */
export const ROW_SOURCE = /^(?!Inline)\w*(?:Data|Source)$/;

export function attributesOf(declaration: Node, unit: Unit): Attribute[] {
  return childrenOfType(declaration, 'attribute_list')
    .filter((list) => marksDeclaration(list, unit))
    .flatMap((list) => childrenOfType(list, 'attribute'))
    .map((node) => {
      const written = unit.typeName(node.children[0]);
      const pairs = (node.children[1]?.children ?? []).flatMap(({ children: [key, value] }) =>
        key && value ? [[unit.text(key), unwrap(value)] as const] : [],
      );
      return { node, name: withoutSuffix(unit.unaliased(`${withoutSuffix(written)}Attribute`)), named: new Map(pairs) };
    });
}

/** `[return: X]` and `[property: X]` are about the result, or about a member that is generated. */
function marksDeclaration(list: Node, unit: Unit): boolean {
  const target = /^\w+/.exec(unit.text(childOfType(list, 'attribute_target_specifier')))?.[0];
  const own = { method_declaration: 'method', field_declaration: 'field', parameter: 'param' }[list.parent?.type ?? ''];
  return target === undefined || target === (own ?? 'type');
}

export function withoutSuffix(name: string): string {
  return name.replace(/(?<=.)Attribute$/, '');
}

/** Whether an attribute keeps its test, row or class from running on every machine. */
export function skips({ name, named }: Attribute, unit: Unit): boolean {
  if (SKIP_ATTRIBUTE.test(name)) return true;
  if (named.has('SkipWhen') || named.has('SkipUnless')) return false;
  const isSet = (key: string) => named.has(key) && !/^(?:null|false|"")$/.test(unit.text(named.get(key)));
  return ['Skip', 'Ignore', 'IgnoreReason', 'IgnoreMessage', 'Explicit'].some(isSet);
}

const RUNNERS: [Runner, using: RegExp, attribute?: RegExp][] = [
  ['tunit', /^TUnit\b/, /^Arguments$/],
  ['nunit', /^NUnit\b/, /^Test(?:Case|CaseSource|Fixture)?$/],
  ['xunit', /^Xunit\b/, /(?:Fact|Theory)$/],
  ['mstest', /^Microsoft\.VisualStudio\.TestTools\b/, /Test(?:Method|Class)$/],
  ['mspec', /^Machine\.Specifications\b/],
  ['nspec', /^NSpec\b/],
  ['fixie', /^Fixie\b/],
];

/** The runners that a file imports, and then that of its project. */
export function runnersOf(unit: Unit, ofProject: string | undefined): Runner[] {
  const imported = RUNNERS.filter(([, using]) => unit.uses(using));
  return [...imported, ...RUNNERS.filter(([runner]) => runner === ofProject)].map(([runner]) => runner);
}

/** Projects often import their framework globally, so that only the attributes may tell. */
export function runnerByAttributes(unit: Unit): Runner | null {
  const marked = [...unit.types, ...unit.nodes('method_declaration')];
  const names = marked.flatMap((node) => attributesOf(node, unit)).map(({ name }) => name);
  return RUNNERS.find(([, , attribute]) => names.some((name) => attribute?.test(name)))?.[0] ?? null;
}
