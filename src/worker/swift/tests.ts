/** Which functions XCTest and Swift Testing run, and when. */
import type { Block } from '../../shared/facts.js';
import { type Declaration, inherited, isPrivate, isType, modifier, parametersOf } from './declarations.js';
import type { Examples } from './examples.js';
import type { SwiftFile } from './file.js';
import { isFakeName } from './mocks.js';
import { flatten, spelling } from './parse.js';

export type Roles = Map<Declaration, Block['kind']>;

const HOOKS = new Map<string, Block['kind']>([
  ['setUp', 'setup'],
  ['setUpWithError', 'setup'],
  ['init', 'setup'],
  ['tearDown', 'teardown'],
  ['tearDownWithError', 'teardown'],
  ['deinit', 'teardown'],
]);
const TEST_CLASS_NAME = /(?:Test|Spec)s?(?:Case|Base|Suite)?s?(?![a-z])|Case$/;
const NO_TEST_CLASS = /^(?:NSObject|XCTestObservation)$|(?:able|ing|Protocol|Delegate)$/;

/** The tests, the types and extensions around them, and their hooks, in source order. */
export function findRoles(file: SwiftFile, examples: Examples): Roles {
  const usesXCTest = file.imports.includes('XCTest') || !file.imports.includes('Testing');
  const isTest = (declaration: Declaration): boolean =>
    declaration.keyword === 'func' &&
    declaration.body !== undefined &&
    (modifier(declaration, '@Test') !== undefined || (usesXCTest && isTestMethod(declaration, file)));
  const tests = new Set(file.declarations.filter(isTest));
  const suitePaths = new Set<string>();
  for (const test of tests) for (let type = test.owner; type; type = type.owner) suitePaths.add(type.path);
  for (const { call } of examples.all.filter(({ parent }) => !parent)) {
    for (const type of file.declarationsAround(call.node).filter(isType)) suitePaths.add(type.path);
  }

  const roles: Roles = new Map();
  for (const declaration of file.declarations) {
    const { body, owner, path, name } = declaration;
    const hook = owner && suitePaths.has(owner.path) ? HOOKS.get(name) : undefined;
    const role = tests.has(declaration) ? 'test' : suitePaths.has(path) ? 'suite' : hook;
    if (role && body) roles.set(declaration, role);
  }
  return roles;
}

export function isHook({ name, owner }: Declaration): boolean {
  return owner !== undefined && HOOKS.has(name);
}

export function isTearDown({ name }: Declaration): boolean {
  return HOOKS.get(name) === 'teardown';
}

function isTestMethod(method: Declaration, file: SwiftFile): boolean {
  const { name, owner, header } = method;
  if (!name.startsWith('test') || !owner || modifier(method, 'static', 'class', '@nonobjc')) return false;
  if (isPrivate(method) && !modifier(method, '@objc')) return false;
  const returnsValue = /-> (?!Void|\(\))/.test(spelling(header));
  if (header[0]?.text !== '(' || parametersOf(method).length > 0 || returnsValue) return false;
  return isKnownTestCase(owner, file) || mayBeTestCase(owner, file);
}

/** Its superclass is in another file, which the linker follows. */
function mayBeTestCase(type: Declaration, file: SwiftFile): boolean {
  const [base] = type.keyword === 'class' ? inherited(type) : [];
  return base !== undefined && !file.type(base) && !NO_TEST_CLASS.test(base) && !isFakeName(type.name);
}

/** Where the line of superclasses leaves the file, names and assertions tell whether it ends in `XCTestCase`. */
export function isKnownTestCase(owner: Declaration, file: SwiftFile): boolean {
  const declared = owner.keyword === 'extension' ? file.type(owner.path) : owner;
  if (!declared) {
    if (NO_TEST_CLASS.test(owner.name)) return false;
    return TEST_CLASS_NAME.test(owner.name.split('.').at(-1) ?? '') || hasAssertingTest(owner, file);
  }

  const line = new Set([declared]);
  for (const type of line) {
    const [base] = inherited(type);
    if (type.keyword !== 'class' || !base) return false;
    const above = file.type(base);
    if (above) line.add(above);
    else if (base === 'XCTestCase') return true;
    else if (NO_TEST_CLASS.test(base) || (isFakeName(declared.name) && !/Tests?$/.test(declared.name))) return false;
    else
      return (
        [base, ...[...line].map(({ name }) => name)].some((name) => TEST_CLASS_NAME.test(name)) ||
        hasAssertingTest(owner, file)
      );
  }
  return false;
}

function hasAssertingTest({ body }: Declaration, file: SwiftFile): boolean {
  return file.statementsIn(body).some((statement) => {
    const method = file.declarationAt(statement);
    const isCandidate = method?.name.startsWith('test') && parametersOf(method).length === 0;
    return isCandidate && flatten(statement.nodes).some(({ text }) => text.startsWith('XCTAssert'));
  });
}
