/** JavaScript and TypeScript as the rules see them. */
import { handlerAt, type Readers, View } from '../analysis/view.js';
import type { Node } from '../parse/tree.js';
import type { Script } from './file.js';
import { argumentsOf, bodyOf, initialiserOf, isFunction, stringOf } from './syntax.js';

const MADE: Record<string, string> = {
  object: 'an object',
  array: 'an array',
  new_expression: 'a new object',
  arrow_function: 'a function',
  function_expression: 'a function',
  regex: 'a regular expression',
};

export function viewOf(script: Script): View {
  return new View({
    tree: script,
    readers: readersOf(script),
    operators: { '===': '==', '!==': '!=', in: 'is a key of' },
    sizes: /^length$/,
    scope: {
      valueOf: (node) => script.valueOf(node),
      fixedValueOf: (name) => constInitialiser(name, script),
      callsAsync: (call) => isAsyncFunction(script.functionOf(call.children[0]), script),
    },
  });
}

function readersOf(script: Script): Readers {
  const isNamed = (node: Node | undefined, name: string) =>
    node && node.end - node.start === name.length && script.text(node) === name;
  /** The receiver and callback of `receiver.name(callback)`. */
  const methodCall = (node: Node | undefined, name: string) => {
    const [callee] = node?.type === 'call_expression' ? node.children : [];
    if (callee?.type !== 'member_expression' || !isNamed(callee.children[1], name)) return undefined;
    const [callback, another] = argumentsOf(node as Node);
    return callback && isFunction(callback) && !another
      ? { receiver: callee.children[0] as Node, callback }
      : undefined;
  };
  return {
    literal: {
      number: (node) => ({ value: script.numberOf(node) }),
      'string template_string': (node) => node.children.length === 0 && { value: stringOf(node, script.source) },
    },
    new: {
      [Object.keys(MADE).join(' ')]: ({ type, children }) => {
        const items = type === 'array' || type === 'object' ? children : undefined;
        return { what: MADE[type] as string, truth: true, items };
      },
    },
    assign: {
      assignment_expression: ({ children: [to, value] }) => to && { to, value },
      'augmented_assignment_expression update_expression': ({ children: [to] }) => to && { to },
      'lexical_declaration variable_declaration': ({ children }) => {
        const last = children.at(-1);
        return last?.children[0] && { to: last.children[0], value: initialiserOf(last), declares: true };
      },
    },
    loop: {
      for_in_statement: (node) => ({ over: node.children.at(-2), body: bodyOf(node) }),
      call_expression: (node) => {
        const each = methodCall(node, 'forEach');
        return each && { over: each.receiver, body: each.callback };
      },
    },
    try: {
      call_expression: (node) => {
        const caught = methodCall(node, 'catch');
        const body = caught && (methodCall(caught.receiver, 'then')?.callback ?? caught.receiver);
        return caught && body && { body, handlers: [handlerAt(caught.callback)] };
      },
    },
    function: {
      'function_declaration generator_function_declaration': (node) => {
        const name = node.parent?.type === 'statement_block' ? script.text(node.children[0]) : undefined;
        return { body: bodyOf(node), name, isHoisted: true };
      },
      'arrow_function function_expression generator_function method_definition': (node) => {
        const variable = node.parent?.type === 'variable_declarator' ? node.parent.children[0] : undefined;
        return { body: bodyOf(node), name: variable?.type === 'identifier' ? script.text(variable) : undefined };
      },
    },
  };
}

export function isAsyncFunction(node: Node | undefined, script: Script): boolean {
  return isFunction(node) && /^async\b(?!\s*function\s*\*)/.test(script.text(node));
}

/** An annotation stops the search, as a cast does, since a test may be there to see that it compiles. */
function constInitialiser(name: Node, script: Script): Node | undefined {
  const [value, other] = script.scopes.lookUp(name)?.values ?? [];
  const declarator = value?.node.parent;
  if (!value || other || value.path.length > 0 || declarator?.type !== 'variable_declarator') return undefined;
  const isConst = script.source.text.startsWith('const', declarator.parent?.start);
  return isConst && declarator.children.length === 2 ? value.node : undefined;
}
