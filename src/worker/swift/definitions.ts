import type { Definition, TargetId } from '../../shared/facts.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import { type Declaration, inherited, isPrivate, isType, isVariable, modifier } from './declarations.js';
import type { Examples } from './examples.js';
import type { SwiftFile } from './file.js';
import { isTrap } from './implicit.js';
import { flatten, spanOf } from './parse.js';
import { isHook, type Roles } from './tests.js';

export type Defined = Map<Declaration, TargetId>;

/** What a type can inherit without anyone calling back into it. */
const NO_CALLBACKS = /^(?:Sendable|Error|CaseIterable|String|Int|XCTestCase)$|(?:Page|Robot|Screen|Tests?|TestCase)$/;
const ASSERTS = /^(?:XCT|#expect|#require|Issue$)/;

/**
 * Defines what code outside a function can use. The linker goes by names alone, so each definition is as hard to
 * reach as Swift makes it: or else `socket.close()` would lead to every `close` in the test target.
 */
export function defineAll(file: SwiftFile, roles: Roles, examples: Examples, table: SymbolTable): Defined {
  const defined: Defined = new Map();
  for (const declaration of file.declarations.filter((each) => isShared(each, examples))) {
    const { name, title, header } = declaration;
    // A type stands for its header, from which the members that come with it are used.
    const span = spanOf(isType(declaration) ? [title, ...header] : [declaration]);
    const definition: Definition = {
      ...span,
      kind: kindOf(declaration, roles),
      name: name.split('.').at(-1) as string,
    };
    defined.set(declaration, table.define(definition));
    if (isHidden(declaration, file, roles)) definition.name += ' (in this file)';
    const wrapped = examples.wrappers.get(declaration);
    if (wrapped) definition.registers = { kind: 'test', skipped: wrapped.skipped };
    if (isVariable(declaration) && isLocal(declaration)) defineAssigned(declaration, file, examples, table);
  }
  return defined;
}

/** A variable of a spec also stands for what its hooks put in it, such as a closure that asserts. */
function defineAssigned(variable: Declaration, file: SwiftFile, examples: Examples, table: SymbolTable): void {
  for (const value of file.valuesOf(variable)) {
    const [first] = value;
    if (!first || first.start < variable.end || examples.around(first)?.kind === 'test') continue;
    table.use(
      variable.title.start,
      table.define({ kind: 'value', name: `${variable.name} (in this file)`, ...spanOf(value) }),
      false,
    );
  }
}

/** No other file reaches it by its name. */
export function isHidden(declaration: Declaration, file: SwiftFile, roles: Roles): boolean {
  const { owner } = declaration;
  const isOurType = owner !== undefined && file.type(owner.path) !== undefined;
  return (
    isLocal(declaration) ||
    isPrivate(declaration) ||
    isHook(declaration) ||
    (isOurType && comesWithType(declaration, file, roles))
  );
}

/** Using a type runs its initialisers, and lets production code call what it implements for a protocol or superclass. */
export function comesWithType(member: Declaration, file: SwiftFile, roles: Roles): boolean {
  const { owner, keyword } = member;
  if (!owner || isType(member) || roles.get(owner) === 'suite') return false;
  if (keyword === 'init' || keyword === 'deinit') return true;
  const parents = [owner, file.type(owner.path)].flatMap((type) => (type ? inherited(type) : []));
  if (parents.every((parent) => NO_CALLBACKS.test(parent)) || modifier(member, 'static')) return false;
  // What a callback throws is input for its caller. It counts only where test code calls it by name.
  const words = flatten(member.statement.nodes).map(({ text }) => text);
  return words.some((word) => ASSERTS.test(word)) || !words.some((word) => word === 'throw' || isTrap(word));
}

/** The members of a suite are used without a receiver, like globals. */
function kindOf(declaration: Declaration, roles: Roles): Definition['kind'] {
  const { owner, header } = declaration;
  if (isType(declaration)) return 'class';
  if (owner && roles.get(owner) !== 'suite') return 'method';
  const isStored = header.some(({ text }) => text === '=') || header.at(-1)?.text !== '{';
  return isVariable(declaration) && isStored ? 'value' : 'function';
}

function isLocal({ owner, statement }: Declaration): boolean {
  return owner ? isLocal(owner) : statement.block.parent !== undefined;
}

/** What is local to a function lies in that function's span anyway, unless the function holds several tests. */
function isShared(declaration: Declaration, examples: Examples): boolean {
  const { owner, keyword, body } = declaration;
  if (keyword === 'import' || (keyword === 'func' && !body)) return false;
  return owner ? isShared(owner, examples) : !isLocal(declaration) || examples.isShared(declaration);
}
