/** Describes each class for the linker, which decides where its tests run. */

import type { Block, TestClass } from '../../shared/facts.js';
import { contains, touching } from '../../shared/ranges.js';
import type { Node } from '../parse/tree.js';
import { hookKindOf, suiteOf } from './blocks.js';
import type { Definitions } from './definitions.js';
import type { Unit } from './file.js';
import { declaredName, membersOf, typeAround, typeKey } from './syntax.js';

export function describeClasses(definitions: Definitions, blocks: Block[]): TestClass[] {
  const { unit, symbols, tests } = definitions;
  const describe = (type: Node): TestClass => {
    const own = membersOf(type).filter((member) => tests.has(member));
    const { cases, skipped } = suiteOf(type, unit);
    const isAbstract = unit.has(type, /^abstract$/);
    // An override inherits the attribute, and runs in the test's place.
    for (const test of own.filter((each) => unit.has(each, /^(?:virtual|override)$/))) {
      symbols.use(
        (declaredName(test) ?? test).start,
        symbols.target({ kind: 'global', name: unit.nameOf(test) }),
        false,
      );
    }
    return {
      name: unit.nameOf(type),
      title: titleOf(type, unit),
      bases: unit.basesOf(type).map((name) => {
        const local = unit.types.filter((each) => each !== type && unit.nameOf(each) === name);
        const targets = local.flatMap((each) => definitions.targetsOf(each).slice(0, 1));
        return { targets: [...targets, symbols.target({ kind: 'global', name: typeKey(name) })], isCase: false };
      }),
      members: own.filter((test) => unit.has(test, /^(?:override|new)$/)).map((test) => unit.nameOf(test)),
      runs: isAbstract ? 'never' : 'always',
      isAbstract,
      skipped: skipped ? 'here' : undefined,
      cases: isAbstract ? 1 : cases,
      tests: own.flatMap((test) =>
        touching(blocks, test)
          .filter((block) => block.kind === 'test' && !block.via && contains(block, test))
          .map(({ start, cases, skipped }) => ({ start, cases, skipped })),
      ),
      teardowns: membersOf(type)
        .filter((member) => hookKindOf(member, unit) === 'teardown')
        .map((member) => unit.source.span(member)),
      ...unit.source.span(type),
    };
  };
  return unit.types.map(describe);
}

function titleOf(type: Node, unit: Unit): string {
  const outer = typeAround(type);
  const { title } = suiteOf(type, unit);
  return outer ? `${titleOf(outer, unit)}.${title}` : title;
}
