import type { RunnerSettings } from '../../shared/facts.js';
import type { Node } from '../parse/tree.js';
import { Classes } from './classes.js';
import type { Script } from './file.js';
import { Fixtures } from './fixtures.js';
import { Marks } from './marks.js';
import { ownerOf } from './syntax.js';
import { Collection } from './tests.js';

/** A test-side module as its runner sees it. Every detector starts from here. */
export class TestModule {
  readonly classes: Classes;
  readonly collection: Collection;
  readonly fixtures: Fixtures;
  readonly marks: Marks;
  readonly #tests: Set<Node | undefined>;

  constructor(
    file: string,
    readonly script: Script,
    settings: RunnerSettings['pytest'],
  ) {
    this.classes = new Classes(script);
    this.collection = new Collection(file, script, this.classes, settings);
    this.fixtures = new Fixtures(script, this.classes);
    this.marks = new Marks(script, this.classes);
    this.#tests = new Set(this.collection.sites.map(({ fn }) => fn));
  }

  isTest(fn: Node | undefined): boolean {
    return this.#tests.has(fn);
  }

  /** Written in a test itself, and not in a function that the test defines. */
  isInTest(node: Node): boolean {
    return this.isTest(ownerOf(node));
  }
}
