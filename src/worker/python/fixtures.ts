/** pytest's fixtures, which a test gets by naming them. */

import type { Range } from '../../shared/ranges.js';
import type { Node } from '../parse/tree.js';
import type { Classes } from './classes.js';
import type { Script } from './file.js';
import { argumentsOf, ownerOf, ownNodes } from './syntax.js';

export interface Fixture {
  fn: Node;
  /** What tests call it. */
  name: string;
  autouse: boolean;
  /** The part that runs after the test: from its `yield`, or from the finalizer that it adds. */
  teardown: Range | undefined;
}

export class Fixtures {
  readonly all: Fixture[];
  readonly #classes: Classes;

  constructor(script: Script, classes: Classes) {
    this.#classes = classes;
    this.all = script.nodes('function_definition').flatMap((fn) => {
      const decorator = script.decorator(fn, /fixture$/);
      if (!decorator) return [];
      const name = script.stringOf(script.keyword(decorator, 'name')) ?? script.titleOf(fn);
      return {
        fn,
        name,
        autouse: script.keyword(decorator, 'autouse')?.type === 'true',
        teardown: teardownOf(fn, script),
      };
    });
  }

  /** The fixtures of this file that `user` may get by that name: those of its classes, or else the module's. */
  named(name: string, user: Node): Node[] {
    const namesakes = this.all.filter((fixture) => fixture.name === name && fixture.fn !== user).map(({ fn }) => fn);
    if (namesakes.length === 0) return [];
    for (let cls = ownerOf(user); cls; cls = ownerOf(cls)) {
      const family = this.#classes.heirsOf(cls).flatMap((heir) => this.#classes.lineageOf(heir));
      const own = namesakes.filter((fn) => family.includes(ownerOf(fn) ?? fn));
      if (own.length > 0) return own;
    }
    return namesakes.filter((fn) => !ownerOf(fn));
  }
}

function teardownOf(fn: Node, script: Script): Range | undefined {
  const [handover] = ownNodes(fn, ({ type }) => type === 'yield');
  if (handover) return { start: handover.start, end: fn.end };
  const [call] = ownNodes(fn, (node) => node.type === 'call' && script.calleeOf(node).last === 'addfinalizer');
  const [finalizer] = argumentsOf(call).map((argument) => script.valueOf(argument));
  return finalizer?.type === 'function_definition' ? finalizer : call;
}
