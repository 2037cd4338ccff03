/** Code that is there for the type checker, which fails the build when a type is wrong. */

import type { Range } from '../../shared/ranges.js';
import { escapePattern } from '../../shared/title-pattern.js';
import { ancestor, childOfType, find, type Node } from '../parse/tree.js';
import type { Script } from './file.js';
import { callOf, isFunction, memberOf, unwrap } from './syntax.js';
import type { Site } from './tests.js';

const COMPILER_COMMENT = /@ts-expect-error|\$Expect(?:Type|Error)|\$FlowExpectedError/;
const TYPE_CHECK = /\b\w*(?:[Aa]ssert|[Ee]xpect|Equal|Check|IsTrue|IsExact)\w*\s*</;
const TYPE_SYNTAX = /^(?:type_(?:annotation|arguments|parameters|alias_declaration)|interface_declaration)$/;
const ABOUT_TYPES = /\b(?:typ(?:es|ed|ings?|escript)|type.?(?:error|check|safe|inference)\w*|compil\w+|infer\w*)\b/i;
/** tsd and Vitest only compile these files. */
const TYPE_TEST_FILE = /(?:test|spec)-d\.[cm]?tsx?$/;

export function findCompilerChecks(file: string, script: Script, sites: Site[], comments: Range[]): Range[] {
  const types = [...script.nodes('type_alias_declaration'), ...script.nodes('type_annotation')];
  const satisfied = script.nodes('satisfies_expression').filter((node) => {
    const isInput = /^(?:object|array)$/.test(unwrap(node).type) || callOf(node) || memberOf(node);
    return !isInput || node.parent?.type === 'expression_statement';
  });
  const bodies = sites.flatMap(({ kind, body, title }) => (kind === 'test' && body ? [{ body, title }] : []));
  const compiled = bodies.filter(
    ({ body, title }) =>
      TYPE_TEST_FILE.test(file) ||
      (ABOUT_TYPES.test(script.text(title)) && hasTypes(body)) ||
      declaresForCompiler(body, script),
  );
  return [
    ...comments.filter((comment) => COMPILER_COMMENT.test(script.source.of(comment))),
    ...types.filter((node) => TYPE_CHECK.test(script.text(node))),
    ...satisfied,
    // No wider than a point, so that it hides nothing else in the test.
    ...compiled.map(({ body }) => ({ start: body.start, end: body.start + 1 })),
  ];
}

function hasTypes(node: Node): boolean {
  return find(node, ({ type }) => TYPE_SYNTAX.test(type)) !== undefined;
}

/** A typed function that nothing calls, or a typed variable that is named as unused. */
function declaresForCompiler(body: Node, script: Script): boolean {
  const block = childOfType(body, 'statement_block');
  return (block ? script.scopes.declaredIn(block) : []).some(({ name, values: [value] }) => {
    if (!value) return false;
    const declaration = isFunction(value.node)
      ? value.node
      : ancestor(value.node, ({ type }) => type === 'variable_declarator');
    const isTyped = isFunction(value.node)
      ? hasTypes(value.node)
      : name.startsWith('_') && childOfType(declaration, 'type_annotation');
    return isTyped && script.text(body).split(new RegExp(`(?<![\\w$])${escapePattern(name)}(?![\\w$])`)).length === 2;
  });
}
