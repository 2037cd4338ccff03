/** Describes each class for the linker, which follows its superclasses and decides where its tests run. */

import { groupBy } from '../../shared/collections.js';
import type { Block, TestClass } from '../../shared/facts.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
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
