/** Finds the JavaScript test runners of a checkout, and answers for each file from the ones whose folder holds it. */
import { posix } from 'node:path';
import { parseArgs } from 'node:util';
import picomatch from 'picomatch';
import { groupBy, memoize } from '../../../shared/collections.js';
import { runnerOf } from '../../../worker/javascript/libraries.js';
import { parseIfJson } from '../../system/read-input.js';
import { type Checkout, shownPath } from '../checkout.js';
import { hasTestName, isInFixtures } from '../test-paths.js';
import { foldersAbove, textOrEmpty } from '../text.js';
import { Fields, field, fromData, merged, moduleAt, readConfig, type Value } from './config-module.js';
import {
  jasmineProject,
  jestProjects,
  mochaProject,
  opaqueProject,
  type Project,
  vitestProjects,
} from './javascript-projects.js';
import { mochaArguments, type RunnerCommand, runnerCommands } from './package-scripts.js';
import type { RunnerRules } from './runner-rules.js';
import { readSetup } from './setup-files.js';

const CONFIG_FILES: [RegExp, (config: Value, folder: string) => Project[]][] = [
  [/^vitest\.(?:[\w.-]+\.)?(?:config|workspace|projects)\.[\w.-]*(?:[jt]s|json)$/, vitestProjects],
  [
    /^vite\.config\.[cm]?[jt]s$/,
    (config, folder) => (field(config, 'test') instanceof Fields ? vitestProjects(config, folder) : []),
  ],
  [/^jest[.-](?:[\w.-]+\.)?config\.[\w.-]*(?:[jt]s|json)$|^jest-[\w-]+\.json$/, jestProjects],
  [
    /^jasmine\.(?:json|m?js)$/,
    (config, folder) => [jasmineProject(config, folder.replace(/\/?spec\/support$/, '') || '.')],
  ],
];
const DEFAULT_CONFIG = /^(?:vite(?:st)?|jest)\.(?:config|workspace)\.\w+$|^jasmine/;
const MOCHA_FILES = ['cjs', 'js', 'yaml', 'yml', 'jsonc', 'json'].map((end) => `.mocharc.${end}`);

/** The packages that show a runner whose test functions are globals. Files of other runners import theirs. */
const DEPENDENCIES: Record<string, RegExp> = {
  vitest: /^vitest$/,
  jest: /^(?:jest|react-scripts|ts-jest|jest-expo|jest-preset-angular)$/,
  mocha: /^(?:mocha|karma-mocha|@web\/test-runner|@wdio\/mocha-framework|hardhat)$/,
  jasmine: /^(?:jasmine(?:-core|-node|-browser-runner)?|karma-jasmine|@wdio\/jasmine-framework)$/,
  qunit: /^(?:qunit(?:js)?|karma-qunit|ember-qunit)$/,
  bun: /^(?:bun-types|@types\/bun)$/,
};
const WITH_DEFAULTS: Record<string, typeof vitestProjects> = { vitest: vitestProjects, jest: jestProjects };
const SCRIPTED = ['vitest', 'jest', 'mocha'] as const;
/** With one of these on its command line, a runner takes other files than its configuration says. */
const CHOOSES_FILES =
  /^(?:--(?:test(?:Match|Regex|PathIgnorePatterns)|roots?|rootDir|dir|exclude|projects|workspace)\b|-r$)/;

export function javascriptRunnerRules(checkout: Checkout): RunnerRules {
  const byRoot = groupBy(findProjects(checkout), ({ root }) => root);
  const inScope = memoize((folder: string): Project[] => {
    const all = foldersAbove(`${folder}/file`).flatMap((above) => byRoot.get(above) ?? []);
    return all.flatMap((project) => {
      const configured = all.filter(({ assumed, runner }) => !assumed && runner === project.runner);
      if (!project.assumed || configured.length === 0) return [project];
      return configured.every(({ secondary }) => secondary) ? [opaqueProject(project.runner, project.root)] : [];
    });
  });
  const namedSetupOf = memoize((project: Project) => project.setup.flatMap((path) => filesAt(checkout, path)));
  const setupOf = memoize((project: Project) => readSetup(checkout, namedSetupOf(project)));
  const allSetup = new Set([...byRoot.values()].flat().flatMap(namedSetupOf));
  // Files with the same setup files get the same array.
  const listOfFiles = memoize((joined: string) => joined.split('\0').filter(Boolean));
  const cypressSupport = groupBy([...checkout.files].filter(isCypressSupport), cypressFolder);

  const hasInSourceTests = (path: string, { inSource }: Project): boolean =>
    inSource !== undefined && inSource(path) !== false && textOrEmpty(checkout, path).includes('import.meta.vitest');

  /** The projects that may run a file: the nearest of those that certainly do, or else of those that might. */
  const runningOf = (path: string): Project[] => {
    const projects = inScope(posix.dirname(path));
    const possible = projects.filter((project) => project.collects(path) !== false);
    const nearest = possible.filter(({ root }) => root === possible[0]?.root);
    const certain = nearest.filter((project) => !project.assumed && project.collects(path));
    return certain.length > 0 ? certain : nearest;
  };

  return {
    collects(path) {
      const projects = inScope(posix.dirname(path));
      const answers = projects.map((project) => project.collects(path));
      if (answers.includes(true) || projects.some((project) => hasInSourceTests(path, project))) return true;
      // A file without a test's name may be a shared suite that a collected file loads. tsc runs the type tests.
      const isRuledOut =
        answers.length > 0 && !answers.includes(undefined) && hasTestName(path) && !/-d\.\w+$/.test(path);
      // Whoever scans a folder that an outer project leaves out wants the tests in it.
      const isOwn = projects.some(({ root }) => `${root}/`.startsWith(checkout.prefix));
      return isRuledOut && isOwn && !namesOtherRunner(textOrEmpty(checkout, path), projects) ? false : undefined;
    },
    settingsFor(path) {
      const projects = runningOf(path);
      if (projects.length === 0) return undefined;
      const runners = [...new Set(projects.map(({ runner }) => runner))].sort();
      const isCounted = projects.some((project) => project.requiresAssertions || setupOf(project).countsAssertions);
      return { runners, requiresAssertions: isCounted || undefined };
    },
    isSetupFile: (path) => allSetup.has(path),
    setupFilesOf(path) {
      const support = foldersAbove(path).flatMap((folder) => cypressSupport.get(folder) ?? []);
      const isCypress = support.length > 0 && /\bcy\s*\./.test(textOrEmpty(checkout, path));
      const files = isCypress ? support : runningOf(path).flatMap((project) => setupOf(project).files);
      return listOfFiles([...new Set(files)].join('\0'));
    },
  };
}

/** The configuration of a sample project that is kept as a fixture says nothing of what the repository runs. */
function findProjects(checkout: Checkout): Project[] {
  const isSample = isInFixtures(checkout.prefix);
  return [...checkout.files].flatMap((path) => {
    const [folder, name] = [posix.dirname(path), posix.basename(path)];
    const [, read] = CONFIG_FILES.find(([pattern]) => pattern.test(name)) ?? [];
    if (!read && name !== 'package.json' && !MOCHA_FILES.includes(name)) return [];
    if (path.startsWith(checkout.prefix) ? isInFixtures(shownPath(checkout, path)) : isSample) return [];
    if (read) return asSecondary(read(readConfig(checkout, path), folder), !DEFAULT_CONFIG.test(name));
    if (name === 'package.json') return packageProjects(checkout, path);
    return checkout.files.has(posix.join(folder, 'package.json'))
      ? []
      : [mochaProject(readConfig(checkout, path), folder)];
  });
}

function packageProjects(checkout: Checkout, path: string): Project[] {
  const folder = posix.dirname(path);
  const manifest = fromData(parseIfJson(textOrEmpty(checkout, path)));
  const entries = (key: string) => {
    const value = field(manifest, key);
    return value instanceof Fields ? [...value.known] : [];
  };
  const dependencies = [...entries('dependencies'), ...entries('devDependencies')].map(([name]) => name);
  const commands = entries('scripts').flatMap(([, script]) => runnerCommands(String(script), SCRIPTED));
  const mochaFile = MOCHA_FILES.map((name) => posix.join(folder, name)).find((file) => checkout.files.has(file));
  const mocha = merged(field(manifest, 'mocha'), mochaFile && readConfig(checkout, mochaFile));
  const jest = field(manifest, 'jest');

  const installed = Object.keys(DEPENDENCIES).filter((runner) =>
    dependencies.some((name) => DEPENDENCIES[runner]?.test(name)),
  );
  const scripted = commands.flatMap((command) => commandProjects(checkout, command, folder, mocha));
  const assumed = [...new Set([...installed, ...commands.map(({ name }) => name)])].map((runner): Project => {
    // A runner that is only installed, beside one that the scripts start, may be there for another reason.
    const isStarted = commands.length === 0 || commands.some(({ name }) => name === runner);
    const [byDefault] = (isStarted && WITH_DEFAULTS[runner]?.(undefined, folder)) || [];
    const setup = dependencies.includes('react-scripts') ? [posix.join(folder, 'src/setupTests')] : [];
    return { ...(byDefault ?? opaqueProject(runner, folder)), setup, assumed: true };
  });
  const isMochaScripted = commands.some(({ name }) => name === 'mocha');
  return [
    ...(jest instanceof Fields ? jestProjects(jest, folder) : []),
    ...(mocha !== undefined && !isMochaScripted ? [mochaProject(mocha, folder)] : []),
    ...scripted,
    ...assumed,
  ];
}

function commandProjects(
  checkout: Checkout,
  { name, args }: RunnerCommand<(typeof SCRIPTED)[number]>,
  folder: string,
  mocha: Value,
): Project[] {
  const fileAt = (path: string | boolean | undefined) =>
    typeof path === 'string' ? moduleAt(checkout, posix.join(folder, path)) : undefined;
  if (name === 'mocha') {
    const { config, recursive, ...lists } = mochaArguments(args);
    const file = fileAt(config);
    const given = fromData({ ...lists, recursive: recursive || undefined });
    return [mochaProject(merged(file ? readConfig(checkout, file) : mocha, given), folder)];
  }
  const { config } = parseArgs({ args, options: { config: { type: 'string', short: 'c' } }, strict: false }).values;
  const file = fileAt(config);
  const isPlain = !args.some((arg) => CHOOSES_FILES.test(arg));
  if (config === undefined) return isPlain ? [] : [opaqueProject(name, folder)];
  // Vitest's root is where it is started, and Jest's is where its configuration is.
  const read = name === 'vitest' ? vitestProjects : jestProjects;
  const projects = file ? read(readConfig(checkout, file), name === 'vitest' ? folder : posix.dirname(file)) : [];
  const isWhole = isPlain && projects.some(({ root }) => root === folder);
  return asSecondary(isWhole ? projects : [...projects, opaqueProject(name, folder)]);
}

function asSecondary(projects: Project[], secondary = true): Project[] {
  return projects.map((project) => ({ ...project, secondary }));
}

function filesAt(checkout: Checkout, path: string): string[] {
  const file = moduleAt(checkout, path);
  if (file || !path.includes('*')) return file ? [file] : [];
  const matches = picomatch(path);
  return [...checkout.files].filter((each) => matches(each));
}

const CYPRESS_SUPPORT = /(?:^|\/)(?:cypress|[^/]*e2e\/src)\/support\/.*\.[cm]?[jt]sx?$/;

function isCypressSupport(path: string): boolean {
  return CYPRESS_SUPPORT.test(path);
}

/** The folder whose specs a support file serves. */
function cypressFolder(path: string): string {
  return posix.dirname(path.slice(0, path.search(/(?<=cypress|e2e\/src)\/support\//)));
}

/** Whether a file imports a runner, or uses the globals of one, whose configuration we have not read. */
function namesOtherRunner(text: string, projects: Project[]): boolean {
  const imported = [...text.matchAll(/(?:from|require\(|import)\s*['"](?:npm:|jsr:)?([^'"]+)/g)].map(([, name = '']) =>
    runnerOf(name),
  );
  const isOther = (runner: string | undefined) => runner && !projects.some((project) => project.runner === runner);
  return imported.some(isOther) || /\b(?:cy|Deno|QUnit|browser|page)\s*\.\s*\w/.test(text);
}
