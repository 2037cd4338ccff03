/** Which files pytest collects, by the rules of the nearest configuration and of each `conftest.py` on the way. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { RunnerSettings } from '../../../shared/facts.js';
import { escapePattern } from '../../../shared/title-pattern.js';
import { type Checkout, shownPath } from '../checkout.js';
import { hasTestName, isInFixtures, mayHoldTests } from '../test-paths.js';
import { foldersAbove, textOrEmpty } from '../text.js';
import { type Commands, readCommands } from './python-commands.js';
import { configOf, type PytestConfig, readPytestConfig } from './python-config.js';
import type { RunnerRules } from './runner-rules.js';

const PYTHON_PROJECT = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini', 'requirements.txt'];
const OTHER_PROJECT =
  /(?:^|\/)(?:package\.json|deno\.json|Cargo\.toml|go\.mod|Package\.swift|Gemfile|pom\.xml|composer\.json|build\.gradle(?:\.kts)?|[^/]+\.slnx?)$/;
/** Python's `fnmatch`: a star crosses slashes, and brackets are the only other syntax. */
const FNMATCH = { bash: true, dot: true, posix: true, nobrace: true, noext: true, nonegate: true, noglobstar: true };
const DEFAULTS = configOf('.', {});

export class PytestRules implements RunnerRules {
  readonly #checkout: Checkout;
  readonly #configs = new Map<string, PytestConfig | null | undefined>();
  readonly #ignores = new Map<string, ConftestIgnores>();
  readonly #testpaths = new Map<PytestConfig, RegExp[]>();
  readonly #patterns = new Map<string, RegExp>();
  #commands: Commands | undefined;
  #otherProjects: Set<string> | undefined;

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
  }

  collects(path: string): boolean | undefined {
    const config = this.#configFor(path);
    if (config === null) return undefined;
    const rules = config ?? DEFAULTS;
    const isNamed = this.#isTestModule(path, rules);
    if (!isNamed && !mayHoldTests(path)) return this.#isSpec(path) || undefined;

    const usesPytest = config !== undefined || this.#conftestsAbove(path).length > 0;
    const isMisnamed = config !== undefined && !isNamed && hasTestName(path);
    if (isMisnamed || (usesPytest && !this.#isReached(path, rules)))
      return this.#runsAsUnittest(path) ? undefined : false;
    if (!isNamed) return undefined;
    if (this.#isInFixtures(path)) return config !== undefined || this.#isOwnTest(path) || undefined;
    // `python_files = *.py` names production code too.
    return mayHoldTests(path) || this.#definesTest(path, rules) || undefined;
  }

  settingsFor(path: string): RunnerSettings | undefined {
    const config = this.#configFor(path);
    if (!config) return undefined;
    const id = posix.relative(`/${config.folder}`, `/${path}`);
    return {
      pytest: {
        collected: this.#isTestModule(path, config),
        classes: namePattern(config.pythonClasses),
        functions: namePattern(config.pythonFunctions),
        deselected: config.deselect
          .filter((each) => each.startsWith(`${id}::`))
          .map((each) => each.slice(id.length + 2)),
      },
    };
  }

  /** A sample project's configuration is ignored: it does not show that anybody runs the sample. */
  #configFor(path: string): PytestConfig | null | undefined {
    for (const folder of this.#ownFolders(path)) {
      if (!this.#configs.has(folder)) this.#configs.set(folder, readPytestConfig(this.#checkout, folder));
      const config = this.#configs.get(folder);
      if (config !== undefined) return config;
    }
    return undefined;
  }

  #ownFolders(path: string): string[] {
    return foldersAbove(path).filter((folder) => !this.#isInFixtures(`${folder}/_`));
  }

  #isInFixtures(path: string): boolean {
    return isInFixtures(shownPath(this.#checkout, posix.normalize(path)));
  }

  #has(folder: string, names: string[]): boolean {
    return names.some((name) => this.#checkout.files.has(posix.join(folder, name)));
  }

  #conftestsAbove(path: string): string[] {
    return foldersAbove(path).filter((folder) => this.#has(folder, ['conftest.py']));
  }

  #isTestModule(path: string, { pythonFiles }: PytestConfig): boolean {
    return pythonFiles.some((pattern) => this.#matchesPath(pattern, path));
  }

  /** Whether pytest gets to the file from some place where it is started. That place itself is never ignored. */
  #isReached(path: string, config: PytestConfig): boolean {
    const id = posix.relative(`/${config.folder}`, `/${path}`);
    if (config.deselect.some((prefix) => id.startsWith(prefix))) return false;
    for (const place of [path, ...foldersAbove(path)]) {
      if (this.#isStart(place, config)) return true;
      if (place === config.folder || this.#isIgnored(place, place !== path, config)) return false;
    }
    return false;
  }

  #isStart(place: string, config: PytestConfig): boolean {
    const testpaths = this.#testpathsOf(config);
    if (place === config.folder ? testpaths.length === 0 : testpaths.some((each) => each.test(place))) return true;
    this.#commands ??= readCommands(this.#checkout);
    if (this.#commands.starts.has(place)) return true;
    if (place === config.folder) return false;
    // `testpaths` only applies to a run from its own folder, and a project below that is tested from its own.
    const isProject = testpaths.length > 0 && this.#has(place, PYTHON_PROJECT) && !this.#isInFixtures(`${place}/_`);
    return `${place}/` === this.#checkout.prefix || (isProject && !this.#isIgnored(place, true, config));
  }

  /** Empty if pytest starts from the configuration's folder, as it does when `testpaths` finds nothing. */
  #testpathsOf(config: PytestConfig): RegExp[] {
    if (!this.#testpaths.has(config)) {
      const paths = config.testpaths.map((each) => posix.join(config.folder, each, '.'));
      const globs = paths.map((each) => picomatch.makeRe(literalGroups(each), { posix: true, nobrace: true }));
      const isInside = (file: string) =>
        [file, ...foldersAbove(file)].some((at) => globs.some((glob) => glob.test(at)));
      const applies = paths.length > 0 && !paths.includes(config.folder) && [...this.#checkout.files].some(isInside);
      this.#testpaths.set(config, applies ? globs : []);
    }
    return this.#testpaths.get(config) as RegExp[];
  }

  #isIgnored(place: string, isFolder: boolean, config: PytestConfig): boolean {
    if (isFolder && config.norecursedirs.some((pattern) => this.#matchesPath(pattern, place))) return true;
    // Only the nearest conftest.py that sets a list counts.
    const conftests = this.#conftestsAbove(place).map((folder) => this.#ignoresOf(folder));
    const inConfig = (each: string) => posix.join(config.folder, each, '.');
    const paths = [...config.ignore.map(inConfig), ...(conftests.find((each) => each.paths)?.paths ?? [])];
    const globs = [...config.ignoreGlob.map(inConfig), ...(conftests.find((each) => each.globs)?.globs ?? [])];
    return paths.includes(place) || globs.some((glob) => this.#matches(glob, place));
  }

  #ignoresOf(folder: string): ConftestIgnores {
    if (!this.#ignores.has(folder)) {
      const text = textOrEmpty(this.#checkout, posix.join(folder, 'conftest.py'));
      const listed = (name: string) => literalList(text, name)?.map((each) => posix.join(folder, each, '.'));
      this.#ignores.set(folder, { paths: listed('collect_ignore'), globs: listed('collect_ignore_glob') });
    }
    return this.#ignores.get(folder) as ConftestIgnores;
  }

  /** A pattern without a slash is for the name, and any other for the end of the path. */
  #matchesPath(pattern: string, path: string): boolean {
    return pattern.includes('/')
      ? this.#matches(`*/${pattern}`, `top/${path}`)
      : this.#matches(pattern, posix.basename(path));
  }

  #matches(pattern: string, text: string): boolean {
    if (!this.#patterns.has(pattern)) this.#patterns.set(pattern, fnmatch(pattern));
    return (this.#patterns.get(pattern) as RegExp).test(text);
  }

  #runsAsUnittest(path: string): boolean {
    this.#commands ??= readCommands(this.#checkout);
    return this.#commands.runsUnittest && /^class \w+\(/m.test(textOrEmpty(this.#checkout, path));
  }

  #definesTest(path: string, { pythonFunctions }: PytestConfig): boolean {
    const isTest = new RegExp(namePattern(pythonFunctions));
    const text = textOrEmpty(this.#checkout, path);
    const names = text.match(/(?<=\bdef )\w+/g) ?? [];
    return names.some((name) => isTest.test(name)) || /^class (?:Test\w*\(|\w+\(.*TestCase)/m.test(text);
  }

  /** mamba and pytest-describe keep specs beside the code, under a name that production modules have too. */
  #isSpec(path: string): boolean {
    return (
      path.endsWith('_spec.py') && /^from mamba import|^def describe_\w+\(\):/m.test(textOrEmpty(this.#checkout, path))
    );
  }

  /**
   * With no configuration to go by, a test in a folder of fixtures is a sample if it has a project of its own there,
   * or if the project around it is in another language.
   */
  #isOwnTest(path: string): boolean {
    const own = this.#ownFolders(path);
    if (foldersAbove(path).some((folder) => !own.includes(folder) && this.#has(folder, PYTHON_PROJECT))) return false;
    this.#otherProjects ??= new Set(
      [...this.#checkout.files].filter((file) => OTHER_PROJECT.test(file)).map(posix.dirname),
    );
    const isPython = (folder: string) =>
      this.#has(folder, [...PYTHON_PROJECT, 'conftest.py', '__init__.py', 'manage.py']);
    const project = own.find((folder) => isPython(folder) || this.#otherProjects?.has(folder));
    return project === undefined || isPython(project);
  }
}

/** What a `conftest.py` leaves out, from the top of the checkout. Undefined for a list that it does not set. */
interface ConftestIgnores {
  paths?: string[];
  globs?: string[];
}

/** The strings that a module puts in a list unconditionally. What it adds under an `if` is run somewhere. */
function literalList(text: string, name: string): string[] | undefined {
  const code = text.replace(/(["']).*?\1|#.*/g, (token) => (token.startsWith('#') ? '' : token));
  if (!new RegExp(`^\\s*${name}\\b`, 'm').test(code)) return undefined;
  if (new RegExp(`^[ \\t]+${name}\\s*=|\\b${name}\\.(?:remove|pop|clear)\\b`, 'm').test(code)) return [];
  const strings = `((?:\\s*(?:"[^"\\n]*"|'[^'\\n]*'),?)*)\\s*`;
  const statement = new RegExp(
    `^${name}(?::[^=\\n]+=|\\s*\\+?=|\\.append|\\.extend\\()\\s*[[(]${strings}[\\])]+ *$`,
    'gm',
  );
  return [...code.matchAll(statement)].flatMap(([, list = '']) =>
    [...list.matchAll(/(["'])(.*?)\1/g)].map(([, , path = '']) => path),
  );
}

function fnmatch(pattern: string): RegExp {
  return pattern === '' ? /^$/ : picomatch.makeRe(literalGroups(pattern), FNMATCH);
}

function literalGroups(pattern: string): string {
  return pattern.replace(/[(){}|+]/g, '\\$&');
}

/** Each word of `python_classes` and `python_functions` is a prefix or a glob. */
function namePattern(words: string[]): string {
  const sources = words.map((word) => (/[*?[]/.test(word) ? fnmatch(word).source : `^${escapePattern(word)}`));
  return sources.join('|') || '(?!)';
}
