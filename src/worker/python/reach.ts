/** Says what each name of a test file can lead to. Whatever the tables do not list may lead to production code. */
import { memoize } from '../../shared/collections.js';
import type { Block } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { FileUses, Meaning, Use, Variable } from '../analysis/uses.js';
import { ancestor, type Node } from '../parse/tree.js';
import type { ModuleSummary } from './definitions.js';
import { injectorOf, mockFunctionOf } from './mocks.js';
import type { Binding } from './scope.js';
import {
  argumentsOf,
  attributeOf,
  callOf,
  decorated,
  isDefinition,
  isFunction,
  ownerOf,
  parametersOf,
  statementOf,
} from './syntax.js';
import type { TestModule } from './test-module.js';

const UNKNOWN: Meaning = { is: 'unknown' };

const BUILTINS = new Set(
  `abs aiter all anext any ascii bin bool bytearray bytes callable chr classmethod complex dict divmod enumerate filter
  float format frozenset getattr hasattr hash hex id int isinstance issubclass iter len list map max min next object oct
  ord pow print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type zip
  NotImplemented StopIteration StopAsyncIteration KeyboardInterrupt SystemExit __name__`.split(/\s+/),
);
const EXCEPTION = /^[A-Z]\w*(?:Error|Warning)$|^(?:Base)?Exception(?:Group)?$/;

/** The first row that matches a full name decides. */
const MODULES: [Meaning['is'], RegExp][] = [
  [
    'unknown',
    /^(?:pytest\.(?:main|importorskip|mark\.usefixtures)|asyncio\.(?:create_subprocess|open_|start_)|numpy\.(?:load|fromfile|genfromtxt|ctypeslib|f2py)|io\.(?:open|FileIO)|typing\.get_type_hints)/,
  ],
  ['runner', /^(?:pytest|unittest|typing|typing_extensions|__future__|abc|dataclasses|enum)\b/],
  [
    'library',
    /^(?:json|re|math|cmath|datetime|time|calendar|collections|itertools|functools|operator|copy|string|textwrap|decimal|fractions|statistics|random|secrets|uuid|hashlib|hmac|base64|binascii|asyncio|threading|queue|contextlib|contextvars|concurrent|io|heapq|bisect|struct|types|urllib\.parse|ipaddress|html|csv|pydantic|numpy)\b/,
  ],
  [
    'environment',
    /^(?:os\.(?:environ|getenv|path|sep|getcwd|chdir)|sys\.(?:version|platform|path)|pathlib|tempfile|shutil|logging|warnings|open$|__file__$)/,
  ],
];

const FIXTURES: [Meaning['is'], RegExp][] = [
  ['runner', /^(?:monkeypatch|(?:\w+_)?mocker|subtests)$/],
  ['variable', /^(?:tmp_path|tmpdir)$/],
  ['environment', /^(?:tmp_path_factory|capsys|capfd|caplog|recwarn)\w*$/],
];

/** A test shares its temporary folder with its fixtures, those that run unasked included. */
const TEMPORARY_FOLDER: Meaning[] = [
  { is: 'library', name: 'pathlib' },
  { is: 'state', changedBy: 'hooks' },
];

const OF_TEST_CASE =
  /^(?:assert(?!Logs|NoLogs)[A-Z]\w*|fail|subTest|skipTest|addCleanup|enterContext|maxDiff|__class__)$/;
const LOGIC = `if_statement for_statement while_statement conditional_expression binary_operator for_in_clause`.split(
  ' ',
);

export function findUses(module: TestModule, summary: ModuleSummary, blocks: Block[]): FileUses {
  const { script, classes, fixtures, collection, marks } = module;
  const uses: Use[] = [];
  const outer: Variable[] = [];
  const add = ({ start }: Node, meaning: Meaning | undefined, called = false): void => {
    if (meaning) uses.push({ start, called, meaning });
  };
  const suiteStarts = new Set(blocks.filter(({ kind }) => kind === 'suite').map(({ start }) => start));
  const isSuite = (node: Node): boolean => node.type === 'class_definition' && suiteStarts.has(decorated(node).start);
  const runByPytest = new Set([...collection.sites, ...fixtures.all].map(({ fn }) => fn));
  const blockStarts = new Set(blocks.map(({ start }) => start));

  function variableOf(name: string, nodes: Node[], isOuter: boolean): Meaning {
    const values = nodes.map(decorated);
    const [only] = nodes.length === 1 ? nodes : [];
    const variable: Variable = { name, kind: only ? kindOf(only) : 'object', values };
    // Tests, hooks and suites are regions by themselves, and marks apply without being named.
    const isBlock = values.some(({ start }) => blockStarts.has(start));
    if (isOuter && name !== 'pytestmark' && !isBlock) outer.push(variable);
    return nodes.some(isSuite) ? UNKNOWN : { is: 'variable', variable };
  }

  const meaningOfBinding = memoize(({ name, writes, scope }: Binding) => {
    const isOuter = !scope.parent || isSuite(scope);
    // A value that is given under a condition, or from inside a function, depends on more than its expression.
    if (isOuter && writes.some(({ node }) => !isDirectlyIn(scope, node))) return UNKNOWN;
    const fixture = fixtures.all.find(({ fn }) => fn === writes[0]?.node);
    const meaning = variableOf(
      name,
      writes.map(({ node }) => node),
      isOuter,
    );
    if (fixture && meaning.is === 'variable') {
      meaning.variable.kind = script.keyword(script.decorator(fixture.fn, /fixture$/), 'scope') ? 'object' : 'fixture';
    }
    return meaning;
  });
  const meaningOfFixture = (fn: Node): Meaning => {
    const binding = script.scopes.lookUp(fn.children[0] as Node);
    return binding ? meaningOfBinding(binding) : UNKNOWN;
  };

  const meaningOfField = memoize((cls: Node) =>
    memoize((name: string): Meaning | undefined => {
      const member = script.scopes.declaredIn(cls).get(name);
      const values = classes.valuesOf(cls, name);
      if (member && values.length === member.writes.length) return meaningOfBinding(member);
      if (values.length > 0) return variableOf(name, values, true);
      return OF_TEST_CASE.test(name) ? undefined : UNKNOWN;
    }),
  );

  function readParameter(identifier: Node, binding: Binding): void {
    const cls = classes.selfOf(script.nameOf(identifier));
    const attribute = attributeOf(identifier);
    if (cls && isSuite(cls)) {
      const isAssigned = attribute?.parent?.type === 'assignment' && attribute.parent.children[0] === attribute;
      const meaning = attribute ? meaningOfField(cls)(script.text(attribute.children[1])) : UNKNOWN;
      // An assignment under a condition or in a callback depends on all the code around it.
      if (!isAssigned || statementOf(identifier).parent?.parent !== binding.scope)
        add(identifier, meaning, isCalled(identifier));
    } else if (runByPytest.has(binding.scope)) {
      for (const fn of fixtures.named(binding.name, binding.scope))
        add(identifier, meaningOfFixture(fn), isCalled(identifier));
    }
  }

  function readName(identifier: Node): void {
    const binding = script.scopes.lookUp(identifier);
    const called = isCalled(identifier);
    if (binding?.parameter !== undefined) readParameter(identifier, binding);
    if (binding?.writes.length) add(identifier, meaningOfBinding(binding), called);
    if (binding && binding.imports.length === 0) return;

    let chain = identifier;
    while (attributeOf(chain)) chain = chain.parent as Node;
    const name = script.nameOf(chain);
    const kind = MODULES.find(([, pattern]) => pattern.test(name.qualified))?.[0];
    const written = script.text(identifier);
    if (!binding && script.scopes.wildcards.length > 0) add(identifier, UNKNOWN);
    else if (!binding && (BUILTINS.has(written) || EXCEPTION.test(written))) {
      add(identifier, { is: 'runtime', name: written }, called && !/^(?:len|isinstance|print)$/.test(written));
    } else if (kind === 'runner' || kind === 'library') {
      add(identifier, binding ? { is: kind, name: binding.imports[0]?.module ?? '' } : UNKNOWN, called);
    } else if (kind || !binding) add(identifier, kind === 'environment' ? { is: kind } : UNKNOWN);
    else if (isUnevaluatedType(identifier))
      add(identifier, { is: 'type', specifier: binding.imports[0]?.module ?? '.' });
    else
      for (const target of summary.importTargets(name).slice(0, 1)) add(identifier, { is: 'import', target }, called);
  }

  /** A test gets the fixtures that it names, whether it uses them or not. */
  function readFixtures(fn: Node): void {
    const tables = [...marks.on(fn), ...marks.around(ownerOf(fn))].filter(({ name }) => name === 'parametrize');
    const given = tables
      .filter(({ node }) => !script.keyword(node, 'indirect'))
      .flatMap(({ node }) => script.text(argumentsOf(node)[0]).match(/\w+/g) ?? []);
    for (const [position, parameter] of parametersOf(fn).entries()) {
      const name = script.text(parameter);
      if (name === 'self' || name === 'cls' || given.includes(name) || injectorOf(fn, position, script)) continue;
      const own = fixtures.named(name, fn);
      const kind = FIXTURES.find(([, pattern]) => pattern.test(name))?.[0];
      for (const fixture of own) add(parameter, meaningOfFixture(fixture));
      if (kind === 'variable') for (const meaning of TEMPORARY_FOLDER) add(parameter, meaning);
      if (own.length > 0 || kind === 'runner' || kind === 'variable') continue;
      const isImported = script.scopes.declaredIn(script.root).has(name) || script.scopes.wildcards.length > 0;
      const target = summary.symbols.target({ kind: 'global', name });
      add(parameter, kind ? { is: 'environment' } : isImported ? UNKNOWN : { is: 'import', target });
    }
  }

  for (const identifier of script.reads) readName(identifier);
  for (const fn of runByPytest) readFixtures(fn);
  for (const scope of [script.root, ...script.nodes('class_definition').filter(isSuite)]) {
    for (const binding of script.scopes.declaredIn(scope).values())
      if (binding.writes.length > 0) meaningOfBinding(binding);
    // A subclass can replace any member and hook of the suite.
    if (scope.parent && script.isUsed(scope)) add(scope, UNKNOWN);
  }
  for (const statement of script.nodes('import_statement', 'import_from_statement')) {
    const imported = script.text(statement.children[0]).replace(/\s.*/s, '');
    const isStandard = MODULES.some(([, pattern]) => pattern.test(imported)) || /^(?:os|sys)$/.test(imported);
    // Importing inside a function may be the very thing that is tested.
    if (ownerOf(statement) && !isStandard) add(statement, UNKNOWN);
  }
  for (const call of script.nodes('call')) if (dependsOnRealCode(call, module)) add(call, UNKNOWN);
  for (const attribute of script.nodes('attribute')) {
    const { qualified, binding } = script.nameOf(attribute);
    if (callOf(attribute) && !qualified && binding?.name !== 'self') add(attribute, { is: 'logic' });
  }
  for (const node of script.nodes(...LOGIC)) add(node, { is: 'logic' });
  return { uses, variables: outer };
}

function kindOf(value: Node): Variable['kind'] {
  if (value.type === 'class_definition') return 'class';
  return isFunction(value) ? 'function' : 'object';
}

function isDirectlyIn(scope: Node, value: Node): boolean {
  const { parent } = isDefinition(value) ? decorated(value) : statementOf(value);
  return parent === scope || parent?.parent === scope;
}

function isCalled(identifier: Node): boolean {
  let chain = identifier;
  while (attributeOf(chain)) chain = chain.parent as Node;
  return callOf(chain) !== undefined;
}

/** Python does not evaluate the annotation of a function's variable, and does nothing with that of a parameter. */
function isUnevaluatedType(identifier: Node): boolean {
  const annotation = ancestor(identifier, ({ type }) => type === 'type');
  return annotation !== undefined && ownerOf(annotation)?.type !== 'class_definition';
}

/** A patch that copies a signature, or that is expected to be refused, checks the code that it replaces. */
function dependsOnRealCode(call: Node, { script }: TestModule): boolean {
  if (!mockFunctionOf(script.calleeOf(call)).startsWith('patch')) return false;
  const around = ancestor(call, ({ type }) => type === 'with_statement');
  const isRefused = around !== undefined && /raises/i.test(script.text(around.children[0]));
  return script.keyword(call, 'autospec') !== undefined || (isRefused && !contains(around.children[0] as Node, call));
}
