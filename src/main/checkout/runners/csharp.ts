/** A test project runs the tests of every file that it compiles, whatever the file or its folder is called. */
import { posix } from 'node:path';
import { groupBy } from '../../../shared/collections.js';
import type { Checkout } from '../checkout.js';
import { mayHoldTests } from '../test-paths.js';
import { foldersAbove, textOrEmpty } from '../text.js';
import { type CSharpProject, projectReader } from './csharp-project.js';
import { folderAboveFixtures, isSampleProject } from './fixture-folders.js';
import type { RunnerRules } from './runner-rules.js';

/** A project may keep its tests among production code, which must not become test code with them. */
const MARKS_TESTS =
  /[[,.]\s*\w*(?:Fact|Theory|Test|Scenario|Property)\w*\s*[\](,]|\bIt\s+\w+\s*=|\bnspec\b|\bclass \w+Tests\b/;
const PROJECT_FOLDER = /[^/]Tests?\/|\.(?:Specs?|Facts)\/|\.Tests?\.[^/]+\//;

export function csharpRunnerRules(checkout: Checkout): RunnerRules {
  const files = [...checkout.files];
  const projects = files.filter((path) => /\.csproj$/i.test(path)).map(projectReader(checkout));
  const byFolder = groupBy(projects, ({ manifest }) => posix.dirname(manifest));
  const listed = listedInSolutions(checkout);
  const real = new Set(projects.filter(({ manifest }) => listed.has(manifest) || !isSampleProject(checkout, manifest)));
  const forTests = new Set([...real].filter(({ hasTests, manifest }) => hasTests || mayHoldTests(manifest)));
  const linking = [...forTests].filter(({ linksFiles }) => linksFiles);
  const ownersOf = (path: string): CSharpProject[] =>
    byFolder.get(foldersAbove(path).find((folder) => byFolder.has(folder)) ?? '') ?? [];
  const sourceFolders = new Set(
    real.size > 0 ? [] : files.filter((path) => /\.cs$/i.test(path)).map((path) => `${posix.dirname(path)}/`),
  );

  /** Without project files, as in Unity, a folder is a project if it is named like one or has sources of its own. */
  function isInProjectFolder(path: string): boolean {
    const folder = folderAboveFixtures(checkout, path);
    return real.size === 0 && folder !== undefined && (PROJECT_FOLDER.test(folder) || sourceFolders.has(folder));
  }

  function collects(path: string): boolean | undefined {
    const owners = ownersOf(path);
    if (owners.length > 0 && !owners.some((project) => real.has(project))) return false;
    const ownTests = owners.filter((project) => forTests.has(project));
    const compilers = [
      ...ownTests.filter((project) => project.lists(path) ?? project.takesFolder),
      ...linking.filter((project) => project.lists(path)),
    ];
    if (compilers.some((project) => project.testsOthers && owners.includes(project))) return true;
    if (compilers.length > 0) return mayHoldTests(path) || MARKS_TESTS.test(textOrEmpty(checkout, path)) || undefined;
    if (owners.length === 0) return isInProjectFolder(path) || undefined;
    return ownTests.length > 0 && ownTests.every((project) => project.lists(path) === false) ? false : undefined;
  }

  return {
    collects,
    settingsFor(path) {
      const [runner, ...others] = new Set(ownersOf(path).map((project) => project.runner));
      return runner && others.length === 0 ? { runners: [runner] } : undefined;
    },
  };
}

/** `dotnet test` runs what a solution lists, wherever that lies. */
function listedInSolutions(checkout: Checkout): Set<string> {
  const solutions = [...checkout.files].filter((path) => /\.slnx?$/i.test(path) && !isSampleProject(checkout, path));
  return new Set(
    solutions.flatMap((solution) =>
      [...textOrEmpty(checkout, solution).matchAll(/"([^"\n]+\.csproj)"/gi)].map(([, written = '']) =>
        posix.join(posix.dirname(solution), written.replaceAll('\\', '/')),
      ),
    ),
  );
}
