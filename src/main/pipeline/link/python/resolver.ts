import { posix } from 'node:path';
import type { Checkout } from '../../../checkout/checkout.js';
import { foldersAbove } from '../../../checkout/folders.js';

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
