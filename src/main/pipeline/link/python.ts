/** How Python files find each other. */

import { posix } from 'node:path';
import type { Checkout } from '../../checkout/checkout.js';
import { isTestSide } from '../../checkout/test-files.js';
import { foldersAbove, textOrEmpty } from '../../checkout/text.js';
import type { LinkRules } from './rules.js';

export function pythonRules(checkout: Checkout): LinkRules {
  const resolver = new ImportResolver(checkout);
  const conftests = new Conftests(checkout, resolver);
  return {
    resolve: (from, specifier) => resolver.resolve(from, specifier),
    namesake: (test, imported) => findNamesake(test, imported, checkout, resolver),
    companions: (from) => conftests.above(from),
  };
}

/** Finds the file behind a dotted name, without knowing `sys.path`. */
export class ImportResolver {
  readonly #files: ReadonlySet<string>;
  /** For each top-level package or module, the folders that it lies in. */
  readonly #roots = new Map<string, Set<string>>();

  constructor({ files }: Checkout) {
    this.#files = files;
    for (const file of files) if (file.endsWith('.py')) this.#recordRoots(file);
  }

  resolve(from: string, specifier: string): string | undefined {
    const dotted = specifier.replace(/^\.+/, '');
    const path = dotted.replaceAll('.', '/');
    const levels = specifier.length - dotted.length;
    if (levels > 0) return this.#moduleAt(posix.join(posix.dirname(from), '../'.repeat(levels - 1), path));

    // A runner puts folders above the test on the path, but not those that are packages themselves.
    const above = foldersAbove(from).filter((folder) => folder === '.' || !this.#isPackage(folder));
    const elsewhere = [...(this.#roots.get(dotted.split('.')[0] as string) ?? [])];
    elsewhere.sort((a, b) => sharedDepth(b, from) - sharedDepth(a, from));
    for (const root of [...above, ...elsewhere]) {
      const found = this.#moduleAt(posix.join(root, path));
      if (found && found !== from) return found;
    }
    return undefined;
  }

  /** The outermost packages of the project in `folder`. */
  packagesOf(folder: string): string[] {
    const homes = [posix.join(folder, '.'), posix.join(folder, 'src')];
    return [...this.#roots].flatMap(([name, roots]) =>
      homes.filter((home) => roots.has(home)).map((home) => posix.join(home, name)),
    );
  }

  #moduleAt(path: string): string | undefined {
    return [posix.join(path, '__init__.py'), `${path}.py`].find((file) => this.#files.has(file));
  }

  #isPackage(folder: string): boolean {
    return this.#files.has(posix.join(folder, '__init__.py'));
  }

  /** What could be installed: an outermost package, or whatever lies in a `src` or `lib` folder. */
  #recordRoots(file: string): void {
    const folder = posix.dirname(file);
    const isOutermost = file.endsWith('/__init__.py') && !this.#isPackage(posix.dirname(folder));
    if (isOutermost) this.#addRoot(posix.basename(folder), posix.dirname(folder));
    const [, root, name] = /^((?:.*?\/)?(?:src|lib))\/(\w+)/.exec(file) ?? [];
    if (root && name && !this.#isPackage(root)) this.#addRoot(name, root);
  }

  #addRoot(name: string, root: string): void {
    this.#roots.set(name, (this.#roots.get(name) ?? new Set<string>()).add(root));
  }
}

function sharedDepth(folder: string, file: string): number {
  return foldersAbove(file).filter((above) => `${folder}/`.startsWith(`${above}/`)).length;
}

const NONE: readonly string[] = [];

/** The files whose fixtures a test gets without an import: each `conftest.py` above it, and what those bring in. */
export class Conftests {
  readonly #checkout: Checkout;
  readonly #resolver: ImportResolver;
  readonly #byConftest = new Map<string, readonly string[]>();

  constructor(checkout: Checkout, resolver: ImportResolver) {
    this.#checkout = checkout;
    this.#resolver = resolver;
  }

  above(file: string): readonly string[] {
    const chain = foldersAbove(file)
      .map((folder) => posix.join(folder, 'conftest.py'))
      .filter((conftest) => this.#checkout.files.has(conftest));
    const [nearest] = chain;
    if (nearest === undefined) return NONE;
    if (!this.#byConftest.has(nearest)) {
      this.#byConftest.set(nearest, [
        ...new Set(chain.flatMap((conftest) => [conftest, ...this.#pluginsOf(conftest)])),
      ]);
    }
    return this.#byConftest.get(nearest) as readonly string[];
  }

  /** Companions are chosen before any file is parsed, so these are read from the text. */
  #pluginsOf(conftest: string): string[] {
    const text = textOrEmpty(this.#checkout, conftest);
    const listed =
      /^pytest_plugins\b[^=]*=\s*(?:[[(][^\])]*|.*)/m.exec(text)?.[0].match(/(?<=["'])[\w.]+(?=["'])/g) ?? [];
    const imported = text.match(/(?<=^from )[\w.]+(?= import)/gm) ?? [];
    const resolve = (specifier: string) => this.#resolver.resolve(conftest, specifier) ?? [];
    return [
      ...listed.flatMap(resolve),
      ...imported.flatMap(resolve).filter((path) => isTestSide(this.#checkout, path)),
    ];
  }
}

const TEST_MARK = /^tests?_?|_tests?$/;
const TEST_FOLDER = /(?<=^|\/)(?:tests?|testing)\/(?:(?:unit|integration|functional)\/)?/;

/** The module that a test file is named after: among its imports, beside it, or in the tree that mirrors its folder. */
export function findNamesake(
  test: string,
  imported: string[],
  checkout: Checkout,
  resolver: ImportResolver,
): string | undefined {
  const stem = posix.parse(test).name.replace(TEST_MARK, '');
  const sources = imported.filter((path) => !isTestSide(checkout, path));
  const named = sources.find((path) => moduleName(path).replace(/^_/, '') === stem);
  if (!stem || named) return named;

  const folder = test.slice(0, test.lastIndexOf('/') + 1);
  const [project = '', inside = ''] = folder.split(TEST_FOLDER);
  const below = inside.replace(/(?<=^|\/)test_/g, '');
  const importedPackages = sources.filter((path) => path.endsWith('/__init__.py')).map((path) => posix.dirname(path));
  const packages = [...resolver.packagesOf(project), ...importedPackages].map((path) => `${path}/`);
  const folders = [
    folder,
    ...['', 'src/'].map((root) => folder.replace(TEST_FOLDER, root)),
    ...packages.flatMap((each) => [each + below, each]),
  ];
  return folders
    .flatMap((each) => [`${each}${stem}.py`, `${each}_${stem}.py`, `${each}${stem}/__init__.py`])
    .find((path) => checkout.files.has(path) && !isTestSide(checkout, path));
}

function moduleName(path: string): string {
  const { dir, name } = posix.parse(path);
  return name === '__init__' ? posix.basename(dir) : name;
}
