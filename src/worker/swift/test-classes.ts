/** Describes each class for the linker, which follows its superclasses and decides where its tests run. */

import { groupBy } from '../../shared/collections.js';
import type { Block, Span, TargetId, TestClass } from '../../shared/facts.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import { isEmpty } from './blocks.js';
import { type Declaration, inherited, modifier } from './declarations.js';
import type { Defined } from './definitions.js';
import type { SwiftFile } from './file.js';
import { spanOf } from './parse.js';
import { isKnownTestCase, isTearDown, type Roles } from './tests.js';

export function describeClasses(
  file: SwiftFile,
  roles: Roles,
  defined: Defined,
  blocks: Block[],
  table: SymbolTable,
): TestClass[] {
  const membersOf = groupBy(file.declarations, ({ owner }) => owner);
  const blockAt = new Map(blocks.map((block) => [block.start, block]));
  const describe = (type: Declaration): TestClass => {
    const members = membersOf.get(type) ?? [];
    const baseOf = (name: string) => {
      const local = file.type(name);
      const target = (local && defined.get(local)) ?? table.target({ kind: 'global', name });
      return { targets: [target], isCase: name === 'XCTestCase' };
    };
    // Swift Testing's tests are not inherited.
    const tests = members.filter((member) => roles.get(member) === 'test' && !modifier(member, '@Test'));
    return {
      name: type.name,
      title: type.path,
      bases: inherited(type).slice(0, 1).map(baseOf),
      members: members.filter((member) => modifier(member, 'override')).map(({ name }) => name),
      runs: isKnownTestCase(type, file) ? 'always' : 'case',
      cases: 1,
      tests: tests.map(({ start }) => ({ start, cases: 1, skipped: blockAt.get(start)?.skipped ?? false })),
      teardowns: members.filter(isTearDown).map((member) => ({ name: member.name, ...spanOf([member]) })),
      ...spanOf([type]),
    };
  };
  return file.declarations.filter(({ keyword }) => keyword === 'class').map(describe);
}

/**
 * A test's `tearDown` may be in another extension, file or superclass. So each class defines `Class.tearDown`, which
 * leads to that of its superclass, and each test uses that of its class.
 */
export function linkTearDowns(file: SwiftFile, roles: Roles, table: SymbolTable): void {
  const local = new Map<string, TargetId[]>();
  const define = (path: string, span: Span): void => {
    const id = table.define({ ...spanOf([span]), kind: 'value', name: `${path}.tearDown` });
    local.set(path, [...(local.get(path) ?? []), id]);
  };
  const use = ({ start }: Span, path: string): void => {
    const targets = local.get(path) ?? [table.target({ kind: 'global', name: `${path}.tearDown` })];
    for (const target of targets) table.use(start, target, false);
  };

  const subclasses = file.declarations.filter(superclassOf);
  for (const type of subclasses) define(type.path, type.title);
  for (const hook of file.declarations) if (hook.owner && isTearDown(hook)) define(hook.owner.path, hook);
  for (const call of file.calls.filter(({ name }) => name === 'addTeardownBlock')) {
    const [hook] = file.declarationsAround(call.node);
    if (hook?.owner && hook.name.startsWith('setUp')) define(hook.owner.path, call);
  }
  for (const type of subclasses) use(type.title, superclassOf(type) as string);
  for (const [test, role] of roles)
    if (role === 'test' && test.owner && !isEmpty(test)) use(test.title, test.owner.path);
}

function superclassOf(type: Declaration): string | undefined {
  const [base] = type.keyword === 'class' ? inherited(type) : [];
  return base === 'XCTestCase' ? undefined : base;
}
