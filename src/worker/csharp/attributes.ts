import type { Node } from '../tree.js';
import { childrenOfType, unwrap } from './syntax.js';
import type { Unit } from './unit.js';

export type Runner = 'xunit' | 'nunit' | 'mstest' | 'tunit';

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
export const ROW = /^(?:InlineData|Inline\w+Data|TestCase|DataRow|Arguments)$/;
/** Gives a test cases that only a run can count. */
export const ROW_SOURCE = /^(?!Inline)\w*(?:Data|Source)$/;

export function attributesOf(declaration: Node, unit: Unit): Attribute[] {
  return childrenOfType(declaration, 'attribute_list')
    .flatMap((list) => childrenOfType(list, 'attribute'))
    .map((node) => {
      const written = unit.typeName(node.children[0]);
      const pairs = (node.children[1]?.children ?? []).flatMap(({ children: [key, value] }) =>
        key && value ? [[unit.text(key), unwrap(value)] as const] : [],
      );
      return { node, name: withoutSuffix(unit.unaliased(`${withoutSuffix(written)}Attribute`)), named: new Map(pairs) };
    });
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

const RUNNERS: [Runner, using: RegExp, attribute: RegExp][] = [
  ['tunit', /^TUnit\b/, /^Arguments$/],
  ['nunit', /^NUnit\b/, /^Test(?:Case|CaseSource|Fixture)?(?:Attribute)?$/],
  ['xunit', /^Xunit\b/, /(?:Fact|Theory)(?:Attribute)?$/],
  ['mstest', /^Microsoft\.VisualStudio\.TestTools\b/, /Test(?:Method|Class)(?:Attribute)?$/],
];

/** Projects often import their framework globally, so that only the attributes tell. */
export function runnerOf(unit: Unit): Runner | null {
  const names = unit.nodes('attribute').map(({ children }) => unit.typeName(children[0]));
  const found =
    RUNNERS.find(([, using]) => unit.uses(using)) ??
    RUNNERS.find(([, , attribute]) => names.some((name) => attribute.test(name)));
  return found?.[0] ?? null;
}
