import { posix } from 'node:path';
import type { Checkout } from '../../../checkout/checkout.js';
import { foldersAbove, textOrEmpty } from '../../../checkout/folders.js';
import { isTestSide } from '../../../checkout/test-files.js';
import type { ImportResolver } from './resolver.js';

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
