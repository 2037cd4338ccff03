import { posix } from 'node:path';
import { groupBy } from '../../../../shared/collections.js';
import { targetOf } from './targets.js';

const TEST_MARK = /[_-]?(?:Test|Spec|TestCase)s?(?:[+_].*)?$/;
const LAST_WORD = /(?<=.)[+_]?(?:[A-Z][a-z\d]+|(?<![A-Z])[A-Z]+\d*)$/;

/** Finds the source that a test is named after, wherever it lies: by the whole name, then without its last word. */
export function namesakeFinder(sources: string[]): (test: string) => string | undefined {
  const byName = groupBy(sources, (path) => posix.basename(path, '.swift'));
  // A manifest is no source, though `PackageTests` is named like one.
  byName.set('Package', byName.get('Package')?.filter((path) => path.includes('Sources/')) ?? []);

  return (test) => {
    const stem = posix.basename(test, '.swift').replace(TEST_MARK, '');
    const namesakes = [stem, stem.replace(LAST_WORD, '')]
      .map((name) => byName.get(name) ?? [])
      .find(({ length }) => length > 0);
    return namesakes?.filter((path) => path !== test).sort((a, b) => closeness(b, test) - closeness(a, test))[0];
  };
}

/** Being in the same package counts most, and then being in the module that the test target is named after. */
function closeness(source: string, test: string): number {
  const folders = source.split('/');
  const shared = test.split('/').findIndex((folder, depth) => folder !== folders[depth]);
  const module = posix.basename(targetOf(test)).replace(/(?:Unit|Integration|UI)?Tests$/, '');
  return shared * 2 + Number(folders.includes(module));
}
