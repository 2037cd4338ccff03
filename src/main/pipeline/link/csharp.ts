/** How C# files find each other: through their projects, since a `using` names no file. */
import { posix } from 'node:path';
import { groupBy } from '../../../shared/collections.js';
import type { Checkout } from '../../checkout/checkout.js';
import { isTestSide } from '../../checkout/test-files.js';
import { mayHoldTests } from '../../checkout/test-paths.js';
import { nearestFolder, textOrEmpty } from '../../checkout/text.js';
import type { LinkRules } from './rules.js';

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

/** A folder with a `.csproj`. The files that are in none make up one project without a folder. */
export interface Project {
  sources: string[];
  references: Set<Project>;
  /** The sources outside its folder that it compiles too. */
  linked: string[];
  isForTests: boolean;
}

const TEST_PACKAGE =
  /Include="(?:xunit|NUnit|MSTest|TUnit|Fixie|Machine\.Specifications|Microsoft\.NET\.Test\.Sdk|FluentAssertions|Shouldly|Moq)\b/i;
const ITEM = /<(ProjectReference|Compile|Import)\s[^>]*?\b(?:Include|Project)\s*=\s*"([^"]+)"/g;

/** The project of each C# file of a checkout. */
export function findProjects(checkout: Checkout): Map<string, Project> {
  const files = [...checkout.files];
  const manifests = files.filter((path) => /\.(?:csproj|projitems)$/i.test(path));
  const byFolder = new Map(manifests.map((path) => [posix.dirname(path), emptyProject()]));
  const loose = emptyProject();
  const projects = new Map<string, Project>();
  for (const path of files.filter((each) => /\.cs$/i.test(each))) {
    const folder = nearestFolder(path, (above) => byFolder.has(above));
    const project = byFolder.get(folder) ?? loose;
    project.sources.push(path);
    projects.set(path, project);
  }

  for (const manifest of manifests) {
    const project = byFolder.get(posix.dirname(manifest)) as Project;
    const text = textOrEmpty(checkout, manifest);
    project.isForTests ||= isTestSide(checkout, manifest.replace(/\.\w+$/, '.cs')) || TEST_PACKAGE.test(text);
    for (const [, item, written = ''] of text.matchAll(ITEM)) {
      const fits = matcherOf(written, posix.dirname(manifest));
      if (item === 'Compile') project.linked.push(...[...projects.keys()].filter(fits));
      else
        for (const other of manifests.filter(fits))
          project.references.add(byFolder.get(posix.dirname(other)) as Project);
    }
  }
  return projects;
}

function emptyProject(): Project {
  return { sources: [], references: new Set(), linked: [], isForTests: false };
}

/** Which paths an MSBuild item may mean. A property such as `$(RepoRoot)` can be any folder; a wildcard takes its whole one. */
function matcherOf(written: string, folder: string): (path: string) => boolean {
  const slashed = written.replaceAll('\\', '/');
  const afterProperty = /.*\$\([^)]*\)[./]*(.*)/.exec(slashed)?.[1];
  const [fixed = '', wildcard] = (afterProperty ?? posix.join(folder, slashed)).split('*');
  if (afterProperty === undefined) return (path) => (wildcard === undefined ? path === fixed : path.startsWith(fixed));
  return (path) => fixed !== '' && (wildcard === undefined ? `/${path}`.endsWith(`/${fixed}`) : path.includes(fixed));
}

/** A project and those that it references, at any depth. */
export function withReferences(project: Project): Project[] {
  const found = new Set([project]);
  for (const { references } of found) for (const other of references) found.add(other);
  return [...found];
}
