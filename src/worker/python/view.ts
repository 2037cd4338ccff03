/** Python as the rules see it. */
import { contains } from '../../shared/ranges.js';
import { handlerAt, type Readers, View } from '../analysis/view.js';
import { childOfType, find, type Node } from '../parse/tree.js';
import { type Script, soleValueOf } from './file.js';
import { caughtBy, handlersOf } from './handlers.js';
import { assignedValue } from './scope.js';
import { argumentsOf, decoratorsOf, expressionOf, isFunction, isSplat, managersOf, statementOf } from './syntax.js';
import type { TestModule } from './test-module.js';

export function viewOf(module: TestModule): View {
  const { script } = module;
  return new View({
    tree: script,
    readers: readersOf(script),
    operators: {},
    comments: /#.*|\\/g,
    sizes: /^len\(\)$/,
    scope: {
      valueOf: (node) => script.valueOf(node),
      fixedValueOf: (name) => fixedValueOf(name, script),
      callsAsync: (call) => isCoroutine(call, module),
    },
  });
}

function readersOf(script: Script): Readers {
  return {
    literal: {
      'integer float': (node) => ({ value: script.numberOf(node) ?? Number.NaN }),
      // Prefixes and escapes give one string several spellings.
      string: (node) => /^["'][^\\]*$/.test(script.text(node)) && { value: script.stringOf(node) },
    },
    new: {
      'list tuple set expression_list dictionary': ({ type, children: items }) => {
        const truth = items.length > 0 && items.every(isSplat) ? undefined : items.length > 0;
        return { what: 'a collection', truth, items: type === 'dictionary' && truth !== false ? undefined : items };
      },
      'lambda generator_expression': ({ type }) => ({ what: `a ${type.replace('_expression', '')}`, truth: true }),
      // An f-string with any text of its own is never empty.
      string: (node) => {
        const interpolated = node.children.reduce((sum, { start, end }) => sum + end - start, 0);
        const content = /^\w*("""|'''|"|')(.*)\1$/s.exec(script.text(node))?.[2] ?? '';
        return interpolated > 0 && { what: 'a string', truth: content.length > interpolated || undefined };
      },
    },
    assign: {
      assignment: (node) => ({ to: node.children[0] as Node, value: assignedValue(node), declares: true }),
      'augmented_assignment named_expression': ({ children: [to] }) => to && { to, declares: true },
    },
    jump: {
      raise_statement: () => ({ how: 'raise' }),
      expression_statement: (node) =>
        /^(?:sys\.exit|os\._exit)$/.test(script.called(expressionOf(node))) && { how: 'exit' },
    },
    if: {
      elif_clause: ({ children: [test, taken], parent, start }) =>
        test && taken && { test, taken, otherwise: parent?.children.filter((clause) => clause.start > start) ?? [] },
    },
    with: {
      with_statement: (node) => ({
        items: managersOf(node).map((value) => {
          const target = value.parent?.type === 'as_pattern' ? value.parent.children[1] : undefined;
          return { value, to: target?.children[0] ?? target };
        }),
        body: node.children.at(-1) as Node,
      }),
    },
    loop: { for_statement: ({ children: [, over, body] }) => body && { over, body } },
    try: {
      try_statement: (node) => ({
        body: node.children[0] as Node,
        handlers: handlersOf(node).map((handler) => handlerAt(handler, caughtBy(handler, script))),
        hasElse: childOfType(node, 'else_clause') !== undefined,
      }),
      with_statement: (node) => {
        const manager = managersOf(node).find((each) => script.called(each) === 'contextlib.suppress');
        const caught = argumentsOf(manager).map((each) => script.nameOf(each).last);
        return manager && { body: node.children.at(-1) as Node, handlers: [{ node: manager, body: manager, caught }] };
      },
    },
    function: {
      'function_definition lambda': (node) => {
        // A decorator or a class can call it without its name.
        const isPlain = node.parent?.type === 'block' && node.parent.parent?.type !== 'class_definition';
        return { body: node.children.at(-1) ?? node, name: isPlain ? script.titleOf(node) : undefined };
      },
    },
  };
}

/** A local variable that is sure to hold one immutable value. A module's variable can be patched. */
function fixedValueOf(name: Node, script: Script): Node | undefined {
  const binding = script.scopes.lookUp(name);
  const value = binding && isFunction(binding.scope) ? soleValueOf(binding) : undefined;
  // A variable that is set in a branch shows, by existing, that the branch ran.
  if (!value || value.end > name.start || !contains(statementOf(value).parent as Node, name)) return undefined;
  const mayChange = find(value, ({ type }) => /^(?:list|set|dictionary|identifier)$/.test(type));
  return mayChange && value.type !== 'generator_expression' ? undefined : value;
}

/** A call of one of this file's own `async def`s. A decorator may run it. */
function isCoroutine(node: Node, { script, classes }: TestModule): boolean {
  if (node.type !== 'call') return false;
  const callee = script.calleeOf(node);
  const cls = callee.steps.length === 1 ? classes.selfOf(callee) : undefined;
  const targets = cls ? classes.valuesOf(cls, callee.last) : [script.valueOf(node.children[0] as Node)];
  const isAsync = (fn: Node): boolean =>
    fn.type === 'function_definition' &&
    script.source.text.startsWith('async', fn.start) &&
    decoratorsOf(fn).length === 0;
  return targets.length > 0 && targets.every(isAsync);
}
