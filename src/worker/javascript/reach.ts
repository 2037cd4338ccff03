/** Says what each name of a test file can lead to. Whatever the tables do not list may lead to production code. */
import { lazy, memoize } from '../../shared/collections.js';
import type { Block } from '../../shared/facts.js';
import { contains, touching } from '../../shared/ranges.js';
import type { FileUses, Meaning, Use, Variable } from '../analysis/uses.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import type { ModuleSummary } from './definitions.js';
import { CHAIN_WORDS, meaningOf } from './dialects.js';
import type { Name, Script } from './file.js';
import { mockKindOf } from './mocks.js';
import type { Binding } from './scope.js';
import { globalKind, isStandardMember, moduleKind, TEST_CONTEXT } from './standard.js';
import { callOf, isClass, isFunction, keyOf, memberOf, returnsOf, unwrap, wrapped } from './syntax.js';
import { findTypeUses } from './type-uses.js';

const UNKNOWN: Meaning = { is: 'unknown' };
const GLOBAL_STATE: Meaning = { is: 'state', changedBy: 'setup-files' };
/** It is there only if a module of the repository has put it on a prototype. */
const FOREIGN_PROPERTY: Meaning = { is: 'state', changedBy: 'imports' };
const LOGIC = ['if_statement', 'for_statement', 'for_in_statement', 'while_statement', 'switch_statement'];
const LOADS_REAL_MODULE =
  /^(?:importActual|requireActual|importMock|requireMock|createMockFromModule|isolateModules\w*)$/;
const RESTORES_MODULE = /\.(?:unmock|doUnmock|dontMock|deepUnmock|doMock|setMock)\(/;
const SCALAR = /^(?:string|number|true|false|null|undefined|regex|template_string)$/;
const REACT = /^(?:react|@testing-library\/react)$/;
const MAX_PATH_STEPS = 4;

interface MockedModule {
  call: Node;
  factory: Node | undefined;
}

export function findUses(script: Script, summary: ModuleSummary, blocks: Block[], runners: string[]): FileUses {
  return new UseFinder(script, summary, blocks, runners).find();
}

class UseFinder {
  readonly #uses: Use[] = [];
  readonly #mocked = new Map<string, MockedModule>();
  /** The calls that mock modules. They run lazily, so each is a value and not loose code. */
  readonly #factories: Variable[] = [];
  readonly #variables = new Map<Binding, Variable>();
  readonly #moduleKind = memoize(moduleKind);
  readonly #tests: Block[];
  /** Under Vitest and Jest the document starts empty. In a browser it may be the application. */
  readonly #page: Meaning;

  constructor(
    private readonly script: Script,
    private readonly summary: ModuleSummary,
    blocks: Block[],
    runners: string[],
  ) {
    this.#tests = blocks.filter(({ kind }) => kind !== 'suite');
    const isBlank = runners.length > 0 && runners.every((runner) => runner === 'vitest' || runner === 'jest');
    this.#page = isBlank ? GLOBAL_STATE : { is: 'environment' };
  }

  find(): FileUses {
    const { script } = this;
    this.#findModuleMocks();
    for (const node of script.nodes('identifier', 'shorthand_property_identifier')) this.#readName(node);
    for (const node of script.nodes('member_expression')) this.#readMember(node);
    for (const { node } of script.calls) this.#readLoad(node);
    for (const node of script.nodes('import_statement')) this.#readBareImport(node);
    for (const node of script.nodes('this')) if (!this.#isOwnThis(node)) this.#add(node, UNKNOWN);
    for (const node of script.nodes('meta_property', 'with_statement')) this.#add(node, { is: 'environment' });
    for (const node of script.nodes('shorthand_property_identifier_pattern', 'pair_pattern')) this.#readFixture(node);
    for (const node of script.nodes(...LOGIC, 'ternary_expression', 'binary_expression'))
      this.#add(node, { is: 'logic' });
    this.#readJsx();
    this.#uses.push(...findTypeUses(script));
    const outer = [...this.#variables]
      .filter(([{ scope }]) => !this.#blockAround(scope))
      .map(([, variable]) => variable);
    return { uses: this.#uses, variables: [...outer, ...this.#factories] };
  }

  #add({ start }: Node, meaning: Meaning | undefined, called = false): void {
    if (meaning) this.#uses.push({ start, called, meaning });
  }

  #blockAround(node: Node): Block | undefined {
    return touching(this.#tests, node).findLast((block) => contains(block, node) && node.parent !== undefined);
  }

  #findModuleMocks(): void {
    const { script } = this;
    const staysMocked = !RESTORES_MODULE.test(script.source.text);
    for (const call of script.calls) {
      if (call.name !== 'mock' || mockKindOf(call) !== 'module') continue;
      const [path, factory] = call.args;
      const specifier = path && (script.stringOf(path) ?? script.loadedModule(path));
      this.#factories.push({ name: specifier ?? '', kind: 'function', values: [call.node] });
      this.#add(call.node, GLOBAL_STATE);
      const isHoisted = call.node.parent?.parent === script.root;
      // `{ spy: true }` keeps the real functions.
      if (specifier && staysMocked && isHoisted && (!factory || isFunction(unwrap(factory)))) {
        this.#mocked.set(withoutExtension(specifier), { call: call.node, factory: factory && unwrap(factory) });
      }
    }
  }

  #readName(node: Node): void {
    const { script } = this;
    const parent = node.parent as Node;
    if (/^(?:import_|namespace_import|export_specifier)/.test(parent.type)) return;
    const binding = script.scopes.lookUp(node);
    const chain = chainFrom(node);
    const called = isCalled(chain, script);
    if (!binding) {
      const isTag = parent.type.startsWith('jsx_') && /^[a-z]/.test(script.text(node)) && parent.children[0] === node;
      if (!isTag) this.#add(node, this.#globalMeaning(script.nameOf(chain), chain), called);
      return;
    }
    const isTarget =
      parent.children[0] === node && /^(?:variable_declarator|assignment_expression)$|_declaration$/.test(parent.type);
    if (binding.kind === 'parameter') {
      this.#add(node, this.#parameterMeaning(binding, node));
      return;
    }
    if (binding.kind === 'variable') this.#variableOf(binding);
    // An assignment under a condition or in a callback depends on all the code around it.
    const isDecidedElsewhere = parent.type === 'assignment_expression' && !this.#isStepOfBlock(parent);
    if ((isTarget && !isDecidedElsewhere) || parent.type.endsWith('_pattern')) return;
    const origin = script.nameOf(node);
    const isImported = origin.from === 'import' && origin.calls.length === 0;
    if (isImported) this.#readImport(node, script.nameOf(chain), called);
    else this.#add(node, { is: 'variable', variable: this.#variableOf(binding) }, called);
  }

  /** Whether an expression is a whole statement of a test's or a hook's own function. */
  #isStepOfBlock(expression: Node): boolean {
    const body = expression.parent?.type === 'expression_statement' ? expression.parent.parent : undefined;
    const call = body?.parent?.parent?.parent;
    return call !== undefined && isFunction(body?.parent) && this.#blockAround(call)?.start === call.start;
  }

  #variableOf(binding: Binding): Variable {
    let variable = this.#variables.get(binding);
    if (!variable) {
      const values = binding.values.map(({ node }) => node);
      const only = values.length === 1 ? unwrap(values[0] as Node) : undefined;
      const isConstant = only && SCALAR.test(only.type);
      const kind = isFunction(only) ? 'function' : only && isClass(only) ? 'class' : isConstant ? 'constant' : 'object';
      // A counter starts as a number and is then changed in place.
      const isReassigned = kind === 'constant' && !/^const\b/.test(this.script.text(only?.parent?.parent));
      const hasStatics = kind === 'class' && /\bstatic\b/.test(this.script.text(only));
      variable = { name: binding.name, kind: isReassigned || hasStatics ? 'object' : kind, values };
      this.#variables.set(binding, variable);
    }
    return variable;
  }

  #globalMeaning({ path }: Name, chain: Node): Meaning | undefined {
    const [name = 'globalThis'] = path;
    if (name === 'require' && this.script.loadedModule(callOf(chain) ?? chain)) return undefined;
    const kind = globalKind(name, path[1]);
    if (kind === 'runner') return undefined;
    if (kind === 'runtime') return { is: kind, name: path.slice(0, 2).join('.') };
    if (kind === 'page') return this.#page;
    if (kind === 'settable') return { is: 'state', changedBy: 'hooks' };
    if (kind === 'shared') return GLOBAL_STATE;
    return { is: kind ?? (callOf(chain) || isTag(chain) ? 'unknown' : 'environment') };
  }

  #parameterMeaning({ scope, index }: Binding, use: Node): Meaning | undefined {
    const { script } = this;
    const block = this.#blockAround(scope);
    if (!block) {
      const isCallback = wrapped(scope).parent?.type === 'arguments';
      // The parameters of a function of the file come from its callers, which are followed.
      const isValue = [
        scope,
        ancestor(scope, (above) => isFunction(above) || isClass(above) || above.type === 'object'),
      ].some(
        (node) =>
          node &&
          (node.type.endsWith('_declaration') ||
            !/^(?:arguments|export_statement)$/.test(wrapped(node).parent?.type ?? '')),
      );
      if (scope.type === 'arrow_function' || scope.type === 'function_expression') {
        if (this.#isFactory(scope))
          return use.parent?.type === 'formal_parameters' || !callOf(use) ? undefined : UNKNOWN;
      }
      return isValue ? undefined : isCallback ? { is: 'outer-parameter' } : UNKNOWN;
    }
    // Hooks and setup files can put anything on the runner's context object.
    const member = memberOf(use);
    if (index !== 0 || !member || !this.#takesContext(scope, block)) return undefined;
    const name = script.text(member.children.at(-1));
    return TEST_CONTEXT.test(name) || meaningOf(name) ? undefined : UNKNOWN;
  }

  #isFactory(fn: Node): boolean {
    const call = wrapped(fn).parent?.parent;
    return this.#factories.some(({ values }) => values[0] === call);
  }

  /** Whether the first parameter of a function is the runner's, and not a row of a table. */
  #takesContext(fn: Node, block: Block): boolean {
    const call = wrapped(fn).parent?.parent;
    return call?.start === block.start && !/\.(?:each|for)\b/.test(this.script.text(call.children[0]));
  }

  /** A test gets the fixtures that it names, whether it uses them or not. */
  #readFixture(pattern: Node): void {
    const fn = ancestor(pattern, ({ type }) => type === 'formal_parameters' || type === 'statement_block')?.parent;
    const block = fn && isFunction(fn) && !contains(fn.children.at(-1) as Node, pattern) && this.#blockAround(fn);
    if (block && this.#takesContext(fn, block) && !TEST_CONTEXT.test(keyOf(pattern, this.script.source))) {
      this.#add(pattern, UNKNOWN);
    }
  }

  #readImport(node: Node, name: Name, called: boolean): void {
    const mocked = this.#mocked.size > 0 && this.#mocked.get(withoutExtension(name.specifier));
    const target = () => this.summary.importTarget(name);
    if (mocked) {
      const variable = this.#mockedExport(mocked)(name.isDefault ? 'default' : (name.path[0] ?? ''));
      this.#add(node, { is: 'variable', variable }, called);
      this.#add(node, GLOBAL_STATE);
      if (!mocked.factory) this.#add(node, { is: 'automock', target: target() }, called);
      return;
    }
    const kind = this.#moduleKind(name.module);
    const isTemporary = kind === 'environment' && this.#staysInTemporaryFolder(chainFrom(node));
    if (kind === undefined) this.#add(node, { is: 'import', target: target() }, called);
    else if (kind === 'environment' && !isTemporary) this.#add(node, { is: kind });
    else this.#add(node, { is: kind === 'runner' ? kind : 'library', name: name.specifier }, called);
    if (kind === 'page') this.#add(node, this.#page);
  }

  /** A call on a folder that `mkdtemp` made sees only what the holders of that path put there. */
  #staysInTemporaryFolder(callee: Node): boolean {
    const call = callOf(callee);
    const { name = '', args = [] } = call ? this.script.call(call) : {};
    return /^mkdtemp/.test(name) || (name === 'tmpdir' ? this.#isInMkdtemp(callee) : this.#isTemporaryPath(args[0]));
  }

  #isInMkdtemp(node: Node): boolean {
    return (
      ancestor(node, (above) => above.type === 'call_expression' && /^mkdtemp/.test(this.script.call(above).name)) !==
      undefined
    );
  }

  #isTemporaryPath(path: Node | undefined, depth = 0): boolean {
    const node = path && unwrap(path);
    if (!node || depth > MAX_PATH_STEPS) return false;
    if (node.type === 'identifier') {
      const values = this.script.scopes.lookUp(node)?.values ?? [];
      return values.length > 0 && values.every((value) => this.#isTemporaryPath(value.node, depth + 1));
    }
    if (node.type !== 'call_expression') return false;
    const { name, args } = this.script.call(node);
    return /^mkdtemp/.test(name) || (name === 'join' && this.#isTemporaryPath(args[0], depth + 1));
  }

  /** A factory that spreads the real module replaces only the exports that it names after that. */
  readonly #mockedExport = memoize(({ call, factory }: MockedModule) =>
    memoize((name: string): Variable => {
      const { script } = this;
      const [result, other] = factory ? returnsOf(factory).map((value) => script.valueOf(value)) : [];
      const members = result?.type === 'object' && !other ? result.children : [];
      const last = members.findLast((each) => each.type === 'spread_element' || keyOf(each, script.source) === name);
      return { name, kind: 'module', values: [last && last.type !== 'spread_element' ? last : call] };
    }),
  );

  #readMember(node: Node): void {
    const { script } = this;
    const property = node.children.at(-1) as Node;
    const name = script.text(property);
    if (LOADS_REAL_MODULE.test(name) || /Snapshot$/.test(name)) this.#add(property, UNKNOWN);
    const call = callOf(node);
    const callee = call && script.call(call).callee;
    if (callee && /^(?:local|parameter|expression)$/.test(callee.from) && !/^mock/.test(name)) {
      this.#add(property, { is: 'logic' });
    }
    if (isStandardMember(name) || CHAIN_WORDS.has(name) || this.#ownWords().has(name)) return;
    // A matcher that no library has may be the repository's own.
    const { from, path, written } = callee ?? script.nameOf(node);
    const isAssertion = /^(?:expect|assert|t)$/.test(written) || path.includes('should');
    if (isAssertion) this.#add(property, meaningOf(name) && name !== 'should' ? undefined : UNKNOWN);
    else if (!(from === 'import' && !path.includes('()')))
      this.#add(property, call ? { is: 'foreign-method' } : FOREIGN_PROPERTY);
  }

  /** The words that the file writes anywhere but after a dot, or assigns to. Any of them may be a member that it defines. */
  readonly #ownWords = lazy(() => {
    const keys = this.script.nodes('property_identifier', 'private_property_identifier').filter((node) => {
      const { type, parent } = node.parent as Node;
      return (
        type !== 'member_expression' || (parent?.type === 'assignment_expression' && parent.children[0] === node.parent)
      );
    });
    const parameters = this.script
      .nodes('required_parameter', 'optional_parameter')
      .flatMap(({ children }) => children[0] ?? []);
    const names = [...keys, ...parameters, ...this.script.nodes('shorthand_property_identifier')].map((node) =>
      this.script.text(node),
    );
    return new Set([...names, ...(this.script.source.text.match(/(?<=["'])\w+(?=\\?["']\s*:)/g) ?? [])]);
  });

  /** `require` and `import()` run a module, whatever is done with the result. */
  #readLoad(call: Node): void {
    const { script } = this;
    const specifier = script.loadedModule(call);
    if (specifier === undefined && call.children[0]?.type === 'import') this.#add(call, UNKNOWN);
    if (specifier === undefined) return;
    const chain = chainFrom(call);
    const holder = wrapped(chain).parent;
    const isDeclaration = holder?.type === 'variable_declarator' && holder.parent?.parent === script.root;
    const namesMock = holder?.type === 'arguments' && this.#factories.some(({ values }) => values[0] === holder.parent);
    if (!isDeclaration && !namesMock) this.#readImport(call, script.nameOf(chain), isCalled(chain, script));
  }

  #readBareImport(statement: Node): void {
    const [only, other] = statement.children;
    const specifier = other ? undefined : this.script.stringOf(only);
    if (specifier === undefined || moduleKind(specifier.replace(/^node:/, '')) || /\.(?:s?css|less)$/.test(specifier))
      return;
    this.#add(statement, {
      is: 'import',
      target: this.script.symbols.target({ kind: 'import', specifier, name: '*' }),
    });
  }

  #isOwnThis(node: Node): boolean {
    const owner = ancestor(
      node,
      (above) => above.type === 'class_body' || (isFunction(above) && above.type !== 'arrow_function'),
    );
    const isRunners = !owner || wrapped(owner).parent?.type === 'arguments';
    if (!isRunners) return true;
    const isMockBody = owner && /^(?:fn|mock\w+)$/.test(this.script.call(wrapped(owner).parent?.parent as Node).name);
    return isMockBody || TEST_CONTEXT.test(this.script.text(memberOf(node)?.children.at(-1)));
  }

  /** JSX calls whichever runtime the build names, and that may be the repository's. */
  #readJsx(): void {
    const { script } = this;
    const isReact = this.summary.imports().some((each) => REACT.test(each)) && !script.source.text.includes('@jsx');
    const meaning: Meaning = isReact ? { is: 'library', name: 'react' } : UNKNOWN;
    for (const node of script.nodes('jsx_element', 'jsx_self_closing_element')) this.#add(node, meaning);
  }
}

/** The longest chain of properties that starts at a node. */
function chainFrom(node: Node): Node {
  let chain = node;
  for (let member = memberOf(chain); member; member = memberOf(chain)) chain = member;
  return chain;
}

/** Whether a chain is run, as opposed to being read or set up as a mock. */
function isCalled(chain: Node, script: Script): boolean {
  if (isTag(chain)) return true;
  const setsUpMock = (node: Node) =>
    node.type === 'property_identifier' && script.source.text.startsWith('mock', node.start);
  return callOf(chain) !== undefined && !find(chain, setsUpMock);
}

function isTag(chain: Node): boolean {
  return /^jsx_(?:opening|self_closing)_element$/.test(chain.parent?.type ?? '');
}

function withoutExtension(specifier: string): string {
  return specifier.replace(/^node:|(?:\/index)?(?:\.[cm]?[jt]sx?)?$/g, '');
}
