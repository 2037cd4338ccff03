/** What a test reaches, in rings: the definitions that it uses, then those that they name, and so on. */
import type { Definition, Reference } from '../../../shared/facts.js';
import { contains } from '../../../shared/ranges.js';
import type { Declared } from '../../pipeline/link/module.js';
import { within } from '../../pipeline/link/reach.js';
import type { SourceFile, Sources } from './sources.js';

export interface Reached extends Declared {
  module: SourceFile;
}

interface Use {
  file: SourceFile;
  reference: Reference;
}

/** Each ring has the most used first. `subject` is the module under test, if that is known. */
export async function* ringsAround(test: SourceFile, subject: SourceFile | undefined, sources: Sources) {
  const companions = await sources.companionsOf(test);
  const visited = new Set(subject ? [subject] : []);
  const seen = new Set<Declared>(test.declared);
  // A method is known by its name alone, so it is looked for in each file that something else has led to.
  const methodCalls: string[] = [];

  async function definitionsOf({ file, reference }: Use): Promise<Declared[]> {
    const target = file.facts.targets[reference.target];
    if (target?.kind === 'method') {
      methodCalls.push(target.name);
      return [];
    }
    // In JavaScript, a name that is neither declared nor imported belongs to the platform.
    if (target?.kind === 'global' && file.facts.language !== 'javascript') {
      // A name can be qualified, as `Type.Member` is.
      for (const word of target.name.split(/\W+/))
        for (const home of await sources.namedAfter(word, file)) visited.add(home);
      const helpers = file === test || file.isHelper ? companions : [];
      return named([...new Set([...helpers, ...visited])], target.name);
    }
    await sources.follow(file, target);
    return file.resolve(reference.target);
  }

  let uses = test.facts.references.map((reference) => ({ file: test, reference }));
  while (uses.length > 0) {
    const found: Declared[] = [];
    for (const use of uses) found.push(...(await definitionsOf(use)));
    for (const { module } of found) visited.add(module as SourceFile);
    const methods = methodCalls.flatMap((name) => named([...visited], name)).filter(isMethod);
    const ring = mostUsedFirst([...found, ...methods].filter((each) => !seen.has(each))) as Reached[];
    for (const each of ring) seen.add(each);
    yield ring;
    uses = ring.flatMap(usesIn);
  }
}

/** The methods of a class or an object are reached one by one, and not with it. */
export function methodsIn({ module, definition }: Reached): Definition[] {
  if (definition.kind === 'function' || definition.kind === 'method') return [];
  return module.facts.definitions.filter((other) => other.kind === 'method' && contains(definition, other));
}

function usesIn(reached: Reached): Use[] {
  const { references } = reached.module.facts;
  const ofMethods = new Set(methodsIn(reached).flatMap((method) => within(references, method)));
  const own = within(references, reached.definition).filter((reference) => !ofMethods.has(reference));
  return own.map((reference) => ({ file: reached.module, reference }));
}

function named(files: SourceFile[], name: string): Declared[] {
  return files.flatMap(({ declared }) => declared.filter(({ definition }) => definition.name === name));
}

function isMethod({ definition }: Declared): boolean {
  return definition.kind === 'method';
}

function mostUsedFirst(uses: Declared[]): Declared[] {
  const counts = new Map<Declared, number>();
  for (const declared of uses) counts.set(declared, (counts.get(declared) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([declared]) => declared);
}
