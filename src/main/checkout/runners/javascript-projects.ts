/** Turns the configuration of Vitest, Jest, mocha and Jasmine into one shape: which files a run takes, and its setup. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { Fields, field, listOf, merged, stringsOf, UNKNOWN, type Value } from './config-module.js';

/** Undefined where it cannot be told. Paths are relative to the top of the checkout. */
export type Matcher = (path: string) => boolean | undefined;

export interface Project {
  runner: string;
  /** The project applies only to files in this folder. */
  root: string;
  collects: Matcher;
  /** Production files in which Vitest looks for tests. */
  inSource?: Matcher;
  /** Module paths, without or with an extension, or globs. */
  setup: string[];
  /** The runner fails a test in which no assertion ran. */
  requiresAssertions?: boolean;
  /** Only assumed from a dependency or a bare script, so the runner's configuration overrules it. */
  assumed?: boolean;
  /** From a configuration file that must be asked for by name, so a bare run may take other files. */
  secondary?: boolean;
}

const USUAL_NAMES = '**/*.{test,spec}.?(c|m)[jt]s?(x)';
const JEST_NAMES = [USUAL_NAMES, '**/{test,spec}.[jt]s?(x)', '**/__tests__/**/*.?(c|m)[jt]s?(x)'];

/** A project of which only the runner is known. */
export function opaqueProject(runner: string, root: string): Project {
  return { runner, root, collects: () => undefined, setup: [] };
}

export function vitestProjects(config: Value, folder: string): Project[] {
  // A workspace file is the list of projects.
  const nested = Array.isArray(config)
    ? config
    : (field(config, 'test', 'projects') ?? field(config, 'test', 'workspace'));
  const own = vitestProject(config, folder);
  if (nested === undefined) return [own];
  if (nested === UNKNOWN) return [{ ...own, collects: (path) => own.collects(path) && undefined }];
  const shared = withoutProjects(field(config, 'test'));
  return listOf(nested).map((project) => {
    if (!(project instanceof Fields)) return opaqueProject('vitest', folder);
    const base = field(project, 'extends');
    return vitestProject(merged(base === true ? shared : base && UNKNOWN, project), folder);
  });
}

function withoutProjects(test: Value): Value {
  if (!(test instanceof Fields)) return undefined;
  const known = new Map([...test.known].filter(([key]) => key !== 'projects' && key !== 'workspace'));
  return new Fields(new Map([['test', new Fields(known, test.open)]]));
}

function vitestProject(config: Value, folder: string): Project {
  const test = field(config, 'test');
  const root = folderAt(folder, field(test, 'root') ?? field(config, 'root'));
  const dir = folderAt(root, field(test, 'dir'));
  const excluded = globs(field(test, 'exclude'), dir);
  const includeSource = field(test, 'includeSource');
  return {
    runner: 'vitest',
    root,
    collects: without(included(field(test, 'include'), [USUAL_NAMES], dir), excluded),
    inSource: includeSource === undefined ? undefined : without(globs(includeSource, dir), excluded),
    setup: pathsOf(field(test, 'setupFiles'), root),
    requiresAssertions: field(test, 'expect', 'requireAssertions') === true,
  };
}

export function jestProjects(config: Value, folder: string): Project[] {
  const root = folderAt(folder, field(config, 'rootDir'));
  const projects = field(config, 'projects');
  if (projects === undefined || projects === UNKNOWN) return [jestProject(config, root)];
  return listOf(projects).map((project) =>
    project instanceof Fields
      ? jestProject(project, folderAt(root, atRoot(field(project, 'rootDir'), root)))
      : opaqueProject('jest', root),
  );
}

function jestProject(config: Value, root: string): Project {
  const setting = (key: string): Value => atRoot(field(config, key), root);
  const testRegex = setting('testRegex');
  const testMatch = setting('testMatch');
  // Jest matches against absolute paths, so a pattern that opens with `**` holds from any folder.
  const named =
    testRegex !== undefined && testRegex !== UNKNOWN ? regexes(testRegex) : included(testMatch, JEST_NAMES, root);
  const roots = setting('roots');
  const inRoots =
    roots === undefined
      ? () => true
      : globs(
          mapStrings(roots, (each) => `${each}/**`),
          root,
        );
  const ignored = regexes([
    ...listOf(setting('testPathIgnorePatterns')),
    ...listOf(setting('modulePathIgnorePatterns')),
  ]);
  // A preset of the repository's own may set any of this.
  const preset = field(config, 'preset');
  const isSure = !(typeof preset === 'string' && /^(?:\.|<rootDir>)/.test(preset));
  const collects = without(both(named, inRoots), ignored);
  return {
    runner: 'jest',
    root,
    collects: isSure ? collects : (path) => collects(path) && undefined,
    setup: pathsOf([...listOf(setting('setupFiles')), ...listOf(setting('setupFilesAfterEnv'))], root),
  };
}

function atRoot(value: Value, root: string): Value {
  return mapStrings(value, (text) => text.replace(/<rootDir>\/?/, root === '.' ? '/' : `/${root}/`));
}

/** `config` holds the settings of the configuration file merged with those of the command line. */
export function mochaProject(config: Value, root: string): Project {
  const extensions = stringsOf(field(config, 'extension')).map((each) => each.replace(/^\./, ''));
  const depth = field(config, 'recursive') === true ? '**/' : '';
  const inFolder = `${depth}*.@(${(extensions.length > 0 ? extensions : ['js', 'cjs', 'mjs']).join('|')})`;
  const given = listOf(field(config, 'spec'));
  // A spec is a file, a folder or a glob.
  const specs = (given.length > 0 ? given : ['test']).flatMap((spec): Value[] =>
    typeof spec === 'string' && !spec.includes('$') ? [spec, posix.join(spec, inFolder)] : [UNKNOWN],
  );
  const named = globs(specs, root);
  const ignored = globs([...listOf(field(config, 'ignore')), ...listOf(field(config, 'exclude'))], root);
  return {
    runner: 'mocha',
    root,
    collects: without(given.length > 0 ? named : (path) => named(path) || undefined, ignored),
    setup: pathsOf([...listOf(field(config, 'require')), ...listOf(field(config, 'file'))], root),
  };
}

export function jasmineProject(config: Value, root: string): Project {
  const dir = folderAt(root, field(config, 'spec_dir'));
  const named = globs(field(config, 'spec_files'), dir);
  const failsEmpty = field(config, 'env', 'failSpecWithNoExpectations') ?? field(config, 'failSpecWithNoExpectations');
  return {
    runner: 'jasmine',
    root,
    collects: (path) => named(path) || undefined,
    setup: pathsOf(field(config, 'helpers'), dir),
    requiresAssertions: failsEmpty === true,
  };
}

function mapStrings(value: Value, change: (text: string) => string): Value {
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  return typeof value === 'string' ? change(value) : value;
}

/** A path of a configuration file, as one relative to the top. */
function pathAt(folder: string, path: string): string {
  return posix.join(path.startsWith('/') ? '.' : folder, path);
}

function folderAt(folder: string, path: Value): string {
  return typeof path === 'string' ? pathAt(folder, path).replace(/\/$/, '') : folder;
}

function pathsOf(value: Value, folder: string): string[] {
  return stringsOf(value).map((path) => pathAt(folder, path));
}

/** A file that lacks a default name may still be run by a command that we do not see, so defaults rule nothing out. */
function included(patterns: Value, defaults: string[], folder: string): Matcher {
  if (patterns !== undefined) return globs(patterns, folder);
  const matches = globs(defaults, folder);
  return (path) => matches(path) || undefined;
}

function globs(patterns: Value, folder: string): Matcher {
  const matcher = (list: string[]) => {
    const escaped = folder.replace(/[()[\]{}*?!+@|]/g, '\\$&');
    const whole = list.filter(Boolean).map((pattern) => pathAt(escaped, pattern));
    return picomatch(whole, { dot: true });
  };
  const isNegated = (pattern: string): boolean => /^!(?!\()/.test(pattern);
  const all = stringsOf(patterns);
  const matches = matcher(all.filter((pattern) => !isNegated(pattern)));
  const refuses = matcher(all.filter(isNegated).map((pattern) => pattern.slice(1)));
  const isWhole = all.length === listOf(patterns).length;
  return (path) => (refuses(path) ? false : matches(path) || (isWhole ? false : undefined));
}

/** A repeated group that itself repeats can take for ever to match. */
const NESTED_REPEAT = /\([^)]*[+*|][^)]*\)[+*{]/;

function regexes(patterns: Value): Matcher {
  const compiled = listOf(patterns).map((pattern) => {
    try {
      return typeof pattern === 'string' && !NESTED_REPEAT.test(pattern) ? new RegExp(pattern) : undefined;
    } catch {
      return undefined;
    }
  });
  return (path) => compiled.some((regex) => regex?.test(`/${path}`)) || (compiled.every(Boolean) ? false : undefined);
}

function both(a: Matcher, b: Matcher): Matcher {
  return (path) => {
    const answers = [a(path), b(path)];
    return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
  };
}

function without(taken: Matcher, excluded: Matcher): Matcher {
  return both(taken, (path) => {
    const answer = excluded(path);
    return answer === undefined ? undefined : !answer;
  });
}
