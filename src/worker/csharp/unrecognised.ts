/** What looks like a test of a library that is not known, so that the file cannot pass as read. */
import type { Unrecognised } from '../../shared/facts.js';
import type { Node } from '../parse/tree.js';
import type { Runner } from './attributes.js';
import { hookKindOf } from './blocks.js';
import { isStatement } from './checks.js';
import type { Unit } from './file.js';
import type { Registration } from './registration.js';
import { declaredName, isLambda, memberAround, membersOf, typeAround } from './syntax.js';

const REGISTERS = /^(?:[xXfF]?It|it|Specify|Scenario|Test|TestCase)$/;

export function findUnrecognised(
  unit: Unit,
  tests: ReadonlySet<Node>,
  registration: Registration,
  runner: Runner | null,
): Unrecognised[] {
  const found = [
    ...nspecExamples(unit).map((node) => ({ node, what: 'an NSpec example' })),
    ...titledCalls(unit, tests, runner).map(({ node, name }) => ({ node, what: `\`${name}(…)\`` })),
    ...(tests.size === 0 && (runner === null || runner === 'fixie') ? unmarked(unit, registration) : []).map(
      (method) => ({
        node: declaredName(method) ?? method,
        what: `\`${unit.nameOf(method)}\`, which has no attribute,`,
      }),
    ),
  ];
  return found
    .map(({ node, what }) => ({ line: unit.source.lineAt(node.start), what }))
    .sort((a, b) => a.line - b.line);
}

/** `it["pays"] = () => …`, `specify = () => …` and `void it_pays()`. */
function nspecExamples(unit: Unit): Node[] {
  const assigned = unit
    .nodes('assignment_expression')
    .filter(
      ({ children: [left, right] }) =>
        /^(?:x?it(?:Async)?\s*\[\s*[$@]*"|x?specify(?:Async)?$)/.test(unit.text(left)) && right,
    );
  const named = unit.types
    .filter((type) => unit.basesOf(type).includes('nspec'))
    .flatMap(membersOf)
    .filter((member) => member.type === 'method_declaration' && /^(?:it|specify)_/.test(unit.nameOf(member)));
  return [...assigned, ...named];
}

/** `It("pays", () => …)` where no known test can get to it: in a constructor, an override or a top-level statement. */
function titledCalls(unit: Unit, tests: ReadonlySet<Node>, runner: Runner | null) {
  return unit.calls.filter(({ node, name, args }) => {
    if (!REGISTERS.test(name) || !/string/.test(args[0]?.type ?? '') || !args.some(isLambda)) return false;
    const member = memberAround(node);
    if (!isStatement(node) || (member && tests.has(member))) return false;
    const isEntry = !member || member.type === 'constructor_declaration' || unit.has(member, /^override$/);
    return tests.size === 0 && (isEntry || runner === null);
  });
}

/** The methods that a runner with conventions of its own would take for tests. */
function unmarked(unit: Unit, registration: Registration): Node[] {
  return unit.nodes('method_declaration').filter((method) => {
    const type = typeAround(method);
    if (!type || !/(?:Tests|Specs?|Facts)$/.test(unit.nameOf(type)) || unit.has(type, /^(?:abstract|static|partial)$/))
      return false;
    const isBare = !method.children.some(({ type }) => type === 'attribute_list');
    const takesNothing = method.children.some(
      ({ type, children }) => type === 'parameter_list' && children.length === 0,
    );
    return (
      isBare &&
      takesNothing &&
      !hookKindOf(method, unit) &&
      !unit.has(method, /^static$/) &&
      registration.looksLikeTest(method)
    );
  });
}
