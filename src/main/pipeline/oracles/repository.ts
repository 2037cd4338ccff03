/** What `production.ts` asks about a whole repository. It is asked only of tests that look isolated, so it is all lazy. */
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { lazy, memoize } from '../../../shared/collections.js';
import type { Language, TargetId } from '../../../shared/facts.js';
import { type Checkout, shownPath } from '../../checkout/checkout.js';
import { isOfTestTool, manifestsAbove, packageNamesOf } from '../../checkout/packages.js';
import { isTestSide } from '../../checkout/test-files.js';
import { languageOf } from '../../checkout/test-paths.js';
import { foldersAbove, textOrEmpty } from '../../checkout/text.js';
import { rulesFor } from '../link/link.js';
import type { Module } from '../link/module.js';

const RUNNER = /^(?:vitest|@jest\/globals|bun:test|@testing-library\/.*|https:.*)$/;
const NATIVE_SOURCE = /\.(?:c|cc|cpp|rs|zig|go|java|pyx)$/;

const DECLARATION =
  /\b(?:function\*?|class|def|func|struct|record)\s+([\w$]+)|\b(?:const|let)\s+([\w$]+)[^=\n]*=\s*(?:async\s*)?(?:\(|function\b|\w+\s*=>)|^\s*(?:(?:private|protected|public|internal|static|async)\s+)+(?:[\w<>[\]?]+\s+)?([\w$]+)\s*\(|^[ \t]+([\w$]+)\([^()\n]*\)(?::[^\n{]+)? \{$/gm;
const PATCH =
  /(?:\bprototype\b[^.=\n]*|\bglobalThis|\bglobal|\bwindow|\bself|\b(?:Array|Object|String|Number|Math|JSON|Promise|Reflect|Symbol|Date|Map|Set|Error|URL))\.(\w+)\s*(?:\?\?|\|\|)?=[^=]|defineProperty\([^,]+,\s*["'](\w+)/g;
/** Patches whose names cannot be read from the text, and changes to how assertions compare. */
const HIDDEN_PATCH =
  /(?:defineProperties|assign)\(\s*(?:\w+\.prototype|globalThis|global|window)\b|\b(?:prototype|globalThis|global|window)(?:\[\w+\]\s*=[^=]|,\s*\w+,\s*\{)/;
const SPECIFIER = /(?<=\b(?:from|import|require)\s*\(?\s*["'])[^"'\n]+/g;
const MAX_SCANNED_FILES = 300;
const EXTENDS_ASSERTIONS = /\b(?:expect\.(?:extend|add\w+)|jasmine\.add\w+|chai\.use)\b/;

export class Repository {
  constructor(private readonly checkout: Checkout) {}

  readonly textOf = memoize((path: string) => textOrEmpty(this.checkout, path));

  shown(path: string): string {
    return shownPath(this.checkout, path);
  }

  /** Whether a library's name is that of one of the repository's own packages. */
  provides(module: Module, specifier: string): boolean {
    return module.imports.has(specifier) || this.#packageNames().has(packageOf(specifier));
  }

  /** Whether an import is sure to lead to a package of somebody else's. */
  isDependency(module: Module, specifier: string): boolean {
    const { language } = module.facts;
    if (this.provides(module, specifier) || this.#rulesOf(language).resolve(module.path, specifier)) return false;
    if (language !== 'javascript') return !specifier.startsWith('.');
    const lists = (manifest: string) => this.textOf(manifest).includes(`"${packageOf(specifier)}":`);
    return (
      isBuiltin(specifier) || (!specifier.startsWith('.') && manifestsAbove(this.checkout, module.path).some(lists))
    );
  }

  /** An automatic mock keeps a module's constants, and gives way to a file in `__mocks__`. */
  isAutomockedFunction(module: Module, id: TargetId): boolean {
    const target = module.facts.targets[id];
    if (target?.kind !== 'import' || this.#manualMocks().has(posix.parse(target.specifier).name)) return false;
    const found = module.resolve(id);
    if (found.length === 0) return this.isDependency(module, target.specifier);
    return found.every(({ definition }) => definition.kind === 'function' || definition.kind === 'class');
  }

  /** Whether a module loads a real module of the repository, or one that may be. */
  loadsProduction(module: Module): boolean {
    const { facts, imports } = module;
    const mocked = new Set(facts.mocks.map(({ specifier }) => specifier));
    return facts.imports.some((specifier) => {
      const imported = imports.get(specifier);
      return (
        !mocked.has(specifier) &&
        (imported ? !imported.facts.testSide : !this.isDependency(module, specifier) && !RUNNER.test(specifier))
      );
    });
  }

  /** Matches the names that production code may have put on the runtime's objects before a JavaScript test runs. */
  patchedFor({ facts, support, companions }: Module): RegExp | 'anything' | undefined {
    if (facts.language !== 'javascript') return undefined;
    const setup = companions?.modules ?? [];
    const extending = setup.filter(({ path }) => EXTENDS_ASSERTIONS.test(this.textOf(path)));
    if (extending.some((module) => this.loadsProduction(module))) return /^/;
    const imported = support.flatMap(({ imports }) => [...imports.values()].filter(({ facts }) => !facts.testSide));
    const paths = [...imported.map(({ path }) => path), ...this.#loadedBy(setup)];
    const patches = paths.map(this.#patchesIn);
    if (paths.length > MAX_SCANNED_FILES || patches.includes(undefined)) return 'anything';
    const names = new Set(patches.flat());
    return names.size > 0 ? new RegExp(`\\b(?:${[...names].join('|')})\\b`) : undefined;
  }

  /** The production files that setup files load, at any depth. A setup file outside the tests may be a polyfill itself. */
  readonly #loadedBy = memoize((setup: Module[]) => {
    const { resolve } = this.#rulesOf('javascript');
    const paths = new Set(setup.map(({ path }) => path));
    for (const path of paths) {
      if (paths.size > MAX_SCANNED_FILES) break;
      const specifiers = this.textOf(path).match(SPECIFIER) ?? [];
      for (const found of specifiers.flatMap((specifier) => resolve(path, specifier) ?? [])) paths.add(found);
    }
    const isOnlyForTests = (module: Module) => isTestSide(this.checkout, module.path) && !this.loadsProduction(module);
    return [...paths].filter((path) => !setup.some((module) => module.path === path && isOnlyForTests(module)));
  });

  readonly #patchesIn = memoize((path: string) => {
    const text = textOrEmpty(this.checkout, path);
    if (HIDDEN_PATCH.test(text)) return undefined;
    return [...text.matchAll(PATCH)].map(([, assigned, defined]) => assigned ?? defined);
  });

  readonly #rulesOf = memoize((language: Language) => rulesFor(this.checkout)(language));

  /** In the repository of a runner, a compiler or a runtime, running any code at all tests the repository. */
  testsItsOwnTools({ path, facts }: Module): boolean {
    return isOfTestTool(this.checkout, path) || this.#isMostlyNative(facts.language);
  }

  /** The production file that declares a function or class of this name. Of several, the nearest to the test. */
  namesakeOf({ path, facts }: Module, name: string): string | undefined {
    const shared = (other: string) => foldersAbove(other).filter((folder) => path.startsWith(`${folder}/`)).length;
    const [nearest] = (this.#declarations(facts.language).get(name) ?? []).toSorted((a, b) => shared(b) - shared(a));
    return nearest && this.shown(nearest);
  }

  readonly #sources = memoize((language: Language) =>
    [...this.checkout.files].filter((path) => languageOf(path)?.name === language && !isTestSide(this.checkout, path)),
  );

  readonly #isMostlyNative = memoize(
    (language: Language) =>
      [...this.checkout.files].filter((path) => NATIVE_SOURCE.test(path)).length > this.#sources(language).length,
  );

  readonly #declarations = memoize((language: Language) => {
    const files = new Map<string, string[]>();
    for (const path of this.#sources(language)) {
      const matches = [...textOrEmpty(this.checkout, path).matchAll(DECLARATION)];
      for (const name of new Set(matches.map((match) => match.slice(1).find(Boolean) as string))) {
        if (!files.get(name)?.push(path)) files.set(name, [path]);
      }
    }
    return files;
  });

  readonly #packageNames = lazy(() => packageNamesOf(this.checkout));

  readonly #manualMocks = lazy(
    () =>
      new Set(
        [...this.checkout.files].filter((path) => path.includes('__mocks__/')).map((path) => posix.parse(path).name),
      ),
  );
}

function packageOf(specifier: string): string {
  return /^(?:@[^/]+\/)?[^/.]+/.exec(specifier.replace(/^node:/, ''))?.[0] ?? '';
}
