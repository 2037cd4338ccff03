/** The wrong forms of an expression. They follow StrykerJS's mutators, so that the two can be compared. */
import type { Node } from '@babel/types';

export interface Change {
  /** The code as a person would write it. */
  text: string;
  /** The code that runs, where that needs more brackets. */
  code?: string;
  /** The expression is a condition, forced to `text`. */
  isConstant?: boolean;
  /** Stryker has no such mutator. */
  isExtra?: boolean;
}

const OPERATORS: Record<string, string[]> = {
  '+': ['-'],
  '-': ['+'],
  '*': ['/'],
  '/': ['*'],
  '%': ['*'],
  '<': ['<=', '>='],
  '<=': ['<', '>'],
  '>': ['>=', '<='],
  '>=': ['>', '<'],
  '==': ['!='],
  '!=': ['=='],
  '===': ['!=='],
  '!==': ['==='],
  '&&': ['||'],
  '||': ['&&'],
  '??': ['&&'],
  '+=': ['-='],
  '-=': ['+='],
  '*=': ['/='],
  '/=': ['*='],
  '&&=': ['||='],
  '||=': ['&&='],
  '??=': ['&&='],
};
const BOOLEAN_OPERATOR = /^(?:[<>]=?|[=!]==?|&&|\|\|)$/;

const OPPOSITE_METHODS = new Map(
  [
    ['startsWith', 'endsWith'],
    ['every', 'some'],
    ['toLowerCase', 'toUpperCase'],
    ['trimStart', 'trimEnd'],
    ['min', 'max'],
  ].flatMap(([a = '', b = '']) => [[a, b] as const, [b, a] as const]),
);
const DROPPED_METHOD = /^(?:charAt|filter|reverse|slice|sort|substr|substring|trim)$/;

/** A wrong form repeats the code of its expression, so a very long one gets none. */
const LONGEST_REPEAT = 2000;

export function changesOf(node: Node, parent: Node, source: string): Change[] {
  const constants = constantsFor(node, parent).map((text) => ({ text, isConstant: true }));
  const others = wrongForms(node, source).filter(({ text }) => text.length <= LONGEST_REPEAT);
  return [...constants, ...others];
}

function constantsFor(node: Node, parent: Node): string[] {
  if (node.type === 'BooleanLiteral') return [];
  if ('test' in parent && parent.test === node && parent.type !== 'SwitchCase') {
    return /^(?:If|Conditional)/.test(parent.type) ? ['true', 'false'] : ['false'];
  }
  const isBoolean = /^(?:Binary|Logical)Expression$/.test(node.type) && BOOLEAN_OPERATOR.test(operatorOf(node));
  if (!isBoolean) return [];
  // The other constant would be the same as forcing the whole condition.
  return { '&&': ['true'], '||': ['false'] }[operatorOf(parent)] ?? ['true', 'false'];
}

function operatorOf(node: Node): string {
  return 'operator' in node ? String(node.operator) : '';
}

function wrongForms(node: Node, source: string): Change[] {
  const text = (part: Node) => source.slice(part.start as number, part.end as number);
  const between = (from: Node['start'], to: Node['start']) => source.slice(from as number, to as number);
  const forms = (...texts: string[]) => texts.map((form) => ({ text: form }));
  switch (node.type) {
    case 'StringLiteral':
      return forms(node.value === '' ? '"useless"' : '""');
    case 'TemplateLiteral':
      return forms(text(node) === '``' ? '"useless"' : '""');
    case 'BooleanLiteral':
      return forms(String(!node.value));
    case 'NumericLiteral':
      return [{ text: String(node.value + 1), isExtra: true }];
    case 'RegExpLiteral':
      return forms(...wrongPatterns(node.pattern, node.flags));
    case 'ArrayExpression':
      return forms(node.elements.length > 0 ? '[]' : '["useless"]');
    case 'ObjectExpression':
      return node.properties.length > 0 ? forms('{}') : [];
    case 'UnaryExpression': {
      const operator = { '!': '', '-': '+', '+': '-', '~': '' }[node.operator as string];
      return operator === undefined ? [] : forms(operator + text(node).slice(1));
    }
    case 'UpdateExpression': {
      const opposite = node.operator === '++' ? '--' : '++';
      return forms(node.prefix ? opposite + text(node).slice(2) : text(node).slice(0, -2) + opposite);
    }
    case 'BinaryExpression':
    case 'LogicalExpression':
    case 'AssignmentExpression': {
      const { left, right, operator } = node;
      // Subtracting strings gives NaN, which every test notices.
      if (/^\+=?$/.test(operator) && [left, right].some(isText)) return [];
      return (OPERATORS[operator] ?? []).map((other) => ({
        text:
          between(node.start, left.end) +
          between(left.end, right.start).replace(operator, other) +
          between(right.start, node.end),
        code: `(${text(left)}) ${other} (${text(right)})`,
      }));
    }
    case 'OptionalMemberExpression':
    case 'OptionalCallExpression':
      return forms(...withoutEachOptional(node, source));
    case 'CallExpression': {
      const { callee } = node;
      if (callee.type !== 'MemberExpression' || callee.computed || callee.object.type === 'Super') return [];
      const name = text(callee.property);
      if (DROPPED_METHOD.test(name)) return forms(text(callee.object));
      const opposite = OPPOSITE_METHODS.get(name);
      return opposite
        ? forms(between(node.start, callee.property.start) + opposite + between(callee.end, node.end))
        : [];
    }
    default:
      return [];
  }
}

function isText(node: Node): boolean {
  if (node.type === 'BinaryExpression') return node.operator === '+' && (isText(node.right) || isText(node.left));
  return node.type === 'StringLiteral' || node.type === 'TemplateLiteral';
}

/** The whole chain, once for each `?.` in it, with that one made a plain access. */
function withoutEachOptional(chain: Node, source: string): string[] {
  const forms: string[] = [];
  for (let link = chain; link.type === 'OptionalMemberExpression' || link.type === 'OptionalCallExpression'; ) {
    const inner: Node = link.type === 'OptionalCallExpression' ? link.callee : link.object;
    const rest = source.slice(inner.end as number, chain.end as number);
    const dot = link.type === 'OptionalMemberExpression' && !link.computed ? '.' : '';
    if (link.optional && /^[\s)]*\?\./.test(rest)) {
      forms.push(source.slice(chain.start as number, inner.end as number) + rest.replace('?.', dot));
    }
    link = inner;
  }
  return forms;
}

const PATTERN_EDITS: [RegExp, string | ((found: string) => string)][] = [
  [/^\^/, ''],
  [/(?<!\\)\$$/, ''],
  [/(?<=[\]\w.)])[+*]/, ''],
  [/\\[dws]/, (found) => found.toUpperCase()],
  [/(?<!\\)\[\^?/, (found) => (found === '[' ? '[^' : '[')],
];

function wrongPatterns(pattern: string, flags: string): string[] {
  const patterns = PATTERN_EDITS.map(([part, by]) => pattern.replace(part, by as string));
  return patterns.flatMap((wrong) => {
    try {
      return wrong === pattern ? [] : [String(new RegExp(wrong, flags))];
    } catch {
      return [];
    }
  });
}
