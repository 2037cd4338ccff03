import { posix } from 'node:path';
import { groupBy } from '../../../../shared/collections.js';
import type { Checkout } from '../../../checkout/checkout.js';
import { isTestSide } from '../../../checkout/test-files.js';
import { mayHoldTests } from '../../../checkout/test-paths.js';
import type { LinkRules } from '../rules.js';
import { findProjects, type Project, withReferences } from './projects.js';

const TEST_MARK = /[._]?(?:Unit|Integration)?(?:Tests?|Facts|Specs?|(?:Test)?Fixture|Should)$|^Tests?_?(?=[A-Z])/;

export function csharpRules(checkout: Checkout): LinkRules {
  const projects = findProjects(checkout);
  const projectOf = (path: string) => projects.get(path) as Project;
  const production = [...projects.keys()].filter((path) => !projectOf(path).isForTests && !isTestSide(checkout, path));
  const byName = groupBy(production, (path) => posix.parse(path).name);
  const companions = new Map<Project, string[]>();

  return {
    resolve: () => undefined,
    namesake(test) {
      const name = posix.parse(test).name.split('.')[0] ?? '';
      const named = byName.get(name.replace(TEST_MARK, '')) ?? [];
      const visible = withReferences(projectOf(test));
      const referenced = named.filter((path) => visible.includes(projectOf(path)));
      return closest(test, referenced.length > 0 ? referenced : named);
    },
    companions(from) {
      const project = projectOf(from);
      if (!companions.has(project)) companions.set(project, testSideOf(project));
      return companions.get(project) as string[];
    },
  };
}

/** The files that may hold a project's helpers: its own, and those of the test projects that it references. */
function testSideOf(project: Project): string[] {
  const [, ...referenced] = withReferences(project);
  const forTests = [project, ...referenced].filter(({ isForTests }) => isForTests);
  // Where tests lie among production code, their helpers are looked for beside them.
  const folders = new Set(project.sources.filter(mayHoldTests).map(posix.dirname));
  const beside = project.sources.filter((path) => folders.has(posix.dirname(path)));
  return [...new Set([...beside, ...forTests.flatMap(({ sources, linked }) => [...sources, ...linked])])];
}

/** The one path that shares the most folder names with the test's, if there is one. */
function closest(test: string, paths: string[]): string | undefined {
  const words = new Set(test.split(/[/.]/));
  const shared = paths.map((path) => path.split(/[/.]/).filter((word) => words.has(word)).length);
  const best = paths.filter((_, index) => shared[index] === Math.max(...shared));
  return best.length === 1 ? best[0] : undefined;
}
