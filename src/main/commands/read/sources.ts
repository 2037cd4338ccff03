/** The files that a prompt may quote, opened lazily as references are followed. */
import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../../shared/collections.js';
import type { Facts, Language, Target } from '../../../shared/facts.js';
import { type Checkout, shownPath } from '../../checkout/checkout.js';
import { isTestSide } from '../../checkout/test-files.js';
import { languageOf } from '../../checkout/test-paths.js';
import { readText } from '../../checkout/text.js';
import { rulesFor } from '../../pipeline/link/link.js';
import { Module } from '../../pipeline/link/module.js';
import type { LinkRules } from '../../pipeline/link/rules.js';
import type { Extract } from '../../pipeline/pool.js';
import { pathBelow } from '../../system/paths.js';
import { causeOf } from '../../system/read-input.js';
import { ignoredIn } from './ignored.js';

export class SourceFile extends Module {
  constructor(
    path: string,
    facts: Facts,
    /** Relative to the root. */
    readonly shown: string,
    readonly lines: string[],
    readonly isHelper: boolean,
  ) {
    super(path, facts);
  }
}

type Opened = SourceFile | { cause: string };

export class Sources {
  readonly #opened = new Map<string, Promise<Opened>>();
  readonly #rulesOf: (language: Language) => LinkRules;
  readonly #byType: Map<string, string[]>;
  readonly #isIgnored: (path: string) => boolean;

  constructor(
    readonly checkout: Checkout,
    readonly extract: Extract,
  ) {
    this.#rulesOf = rulesFor(checkout);
    this.#isIgnored = ignoredIn(checkout);
    const namedAfterTypes = [...checkout.files].filter((path) => /\.(?:cs|swift)$/.test(path));
    this.#byType = groupBy(namedAfterTypes, (path) => posix.basename(path).split(/[.+]/)[0] as string);
  }

  /** `shown` is a path from the root, as a row has it, and is not trusted. */
  async openShown(shown: string): Promise<Opened> {
    const path = pathBelow(this.checkout.top, join(this.checkout.root, shown));
    return path === null ? { cause: OUTSIDE } : this.#open(path);
  }

  /** Opens the imported file and any files that re-export the name, so that `from.resolve` finds it. */
  async follow(from: SourceFile, target: Target | undefined): Promise<void> {
    const names = new Set(['default', '*']);
    const pending = new Map([[target, from]]);
    for (const [next, file] of pending) {
      if (next?.kind !== 'import') continue;
      const path = this.#rulesOf(file.facts.language).resolve(file.path, next.specifier);
      const [imported] = await this.#readable([path]);
      if (!imported) continue;
      file.imports.set(next.specifier, imported);
      names.add(next.name).add(next.member ?? next.name);
      const { exports, targets } = imported.facts;
      for (const passed of exports.filter(({ name }) => names.has(name))) pending.set(targets[passed.target], imported);
    }
  }

  /** The test-side files that `from` can name without an import. */
  companionsOf(from: SourceFile): Promise<SourceFile[]> {
    return this.#readable(this.#rulesOf(from.facts.language).companions?.(from.path) ?? []);
  }

  /** C# and Swift do not import files. By convention a type is in `Type.ext`, and its extensions in `Type+Name.ext`. */
  namedAfter(type: string, from: SourceFile): Promise<SourceFile[]> {
    const extension = posix.extname(from.path);
    const paths = this.#byType.get(type)?.filter((path) => path.endsWith(extension)) ?? [];
    const isOurs = paths.some((path) => posix.basename(path, extension) === type);
    return this.#readable(isOurs ? paths : []);
  }

  async #readable(paths: readonly (string | undefined)[]): Promise<SourceFile[]> {
    const opened = await Promise.all(paths.filter((path) => path !== undefined).map((path) => this.#open(path)));
    return opened.filter((file) => file instanceof SourceFile);
  }

  #open(path: string): Promise<Opened> {
    const opening = this.#opened.get(path) ?? this.#load(path).catch((error) => ({ cause: causeOf(error) }));
    this.#opened.set(path, opening);
    return opening;
  }

  async #load(path: string): Promise<Opened> {
    const { checkout } = this;
    const refusal = whyNotSent(checkout, path, this.#isIgnored);
    const content = refusal ? { cause: refusal } : readText(checkout, path);
    if ('cause' in content) return content;
    // `testSide` makes the extractor report methods and references, which are needed here for every file.
    const facts = JSON.parse(
      await this.extract({ file: path, text: content.text, options: { testSide: true, ast: true } }),
    );
    const lines = content.text.trimEnd().split('\n');
    return new SourceFile(path, facts, shownPath(checkout, path), lines, isTestSide(checkout, path));
  }
}

const OUTSIDE = 'it lies outside the root';

/** These files are sent to a model, so the limits are stricter than a scan's, and also apply to a symlink's target. */
function whyNotSent({ root, top, prefix, files }: Checkout, path: string, isIgnored: (path: string) => boolean) {
  if (!path.startsWith(prefix)) return OUTSIDE;
  const real = pathBelow(root, realpathSync.native(join(top, path)));
  if (real === null) return OUTSIDE;
  if (!files.has(prefix + real) || isIgnored(prefix + real)) return 'it is ignored, or is no file of the repository';
  return languageOf(path) && languageOf(real) ? undefined : 'it is not in a language that can be analysed';
}
