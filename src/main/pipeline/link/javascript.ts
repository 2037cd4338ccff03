/** How JavaScript and TypeScript files find each other. */

import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { ResolverFactory } from 'oxc-resolver';
import type { Lookup } from '../../../shared/records.js';
import type { Checkout } from '../../checkout/checkout.js';
import { noteLookup } from '../../checkout/lookups.js';
import { runnerRulesFor } from '../../checkout/runners/index.js';
import { isTestSide } from '../../checkout/test-files.js';
import { nearestFolder, textOrEmpty } from '../../checkout/text.js';
import { pathBelow } from '../../system/paths.js';
import { parseIfJson } from '../../system/read-input.js';
import type { LinkRules } from './rules.js';

export function javascriptRules(checkout: Checkout): LinkRules {
  const resolver = new ImportResolver(checkout);
  return {
    resolve: (from, specifier) => resolver.resolve(from, specifier),
    namesake: (test, imported) => findNamesake(test, imported, checkout),
    companions(from) {
      const setup = runnerRulesFor(checkout, from)?.setupFilesOf?.(from);
      return setup?.length ? setup : undefined;
    },
  };
}

const OPTIONS = {
  extensions: ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.gts', '.gjs'],
  extensionAlias: {
    '.js': ['.ts', '.tsx', '.js', '.jsx'],
    '.jsx': ['.tsx', '.jsx'],
    '.mjs': ['.mts', '.mjs'],
    '.cjs': ['.cts', '.cjs'],
  },
  conditionNames: ['source', 'development', 'import', 'require', 'node'],
  mainFields: ['source', 'module', 'main'],
  // The result must not depend on whether anything is installed.
  modules: [],
  nodePath: false,
  symlinks: false,
};
const BUILD_FOLDER = /(^|\/)(?:dist|build|lib|out)(?:\/(?:esm|cjs))?(?=\/|$)/;

/** Gives where a lookup leads, as a path from `top`; '' if nowhere below it. It sees ignored files too. */
export function diskResolver(top: string): (lookup: Lookup) => string {
  // A tsconfig that does not parse fails every lookup, so relative imports go without.
  const plain = new ResolverFactory(OPTIONS);
  const withTsconfig = plain.cloneWithOptions({ ...OPTIONS, tsconfig: 'auto' });
  return ({ kind, file, specifier }) => {
    const { path } = (kind === 'tsconfig' ? withTsconfig : plain).resolveFileSync(join(top, file), specifier);
    return (path && pathBelow(top, path)) ?? '';
  };
}

/** Follows imports to files of the checkout, through tsconfig paths and workspace packages, without `node_modules`. */
export class ImportResolver {
  readonly #checkout: Checkout;
  readonly #onDisk: (lookup: Lookup) => string;
  readonly #known = new Map<string, string | undefined>();
  #gone: Map<string, string> | undefined;
  #packages: Map<string, string> | undefined;

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
    this.#onDisk = diskResolver(checkout.top);
  }

  resolve(from: string, specifier: string): string | undefined {
    if (isBuiltin(specifier)) return undefined;
    // Which tsconfig applies depends on the file, and not only on its folder.
    const key = `${specifier.startsWith('.') ? posix.dirname(from) : from}\0${specifier}`;
    if (!this.#known.has(key)) {
      this.#known.set(key, this.#offDisk(from, specifier) ?? this.#search(from, specifier));
    }
    return this.#known.get(key);
  }

  /** A file of an earlier commit may be gone from the disk, where the resolver looks, so it is matched by its path. */
  #offDisk(from: string, specifier: string): string | undefined {
    const { top, overlay } = this.#checkout;
    if (!overlay) return undefined;
    this.#gone ??= new Map(
      [...overlay.keys()]
        .filter((path) => SCRIPT_EXTENSION.test(path) && this.#checkout.files.has(path) && !existsSync(join(top, path)))
        .flatMap((path) => importNamesOf(path).map((name) => [name, path])),
    );
    const name = withoutExtension(specifier);
    if (specifier.startsWith('.')) return this.#gone.get(withoutExtension(posix.join(posix.dirname(from), specifier)));
    // An alias stands for some folder: `@test/hooks` may be `test/support/hooks`.
    const rest = name.replace(/^[^/]*\//, '/');
    const found = rest.startsWith('/') ? [...this.#gone].find(([gone]) => gone.endsWith(rest)) : undefined;
    return found && !this.#search(from, specifier) ? found[1] : undefined;
  }

  #search(from: string, specifier: string): string | undefined {
    if (specifier.startsWith('.')) {
      // A test may import the build output, or a package by its folder, which is not built here.
      const unbuilt = [specifier.replace(BUILD_FOLDER, '$1src'), `${specifier}/src`, `${specifier}/lib`];
      return this.#first(from, [specifier, ...unbuilt]);
    }
    return (
      this.#find({ kind: 'tsconfig', file: from, specifier }) ??
      this.#inWorkspace(specifier) ??
      this.#byConvention(from, specifier)
    );
  }

  #inWorkspace(specifier: string): string | undefined {
    const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const manifest = this.#workspace().get(name);
    return manifest && this.#first(manifest, [specifier, `./src${rest}`, `.${rest}`, `./lib${rest}`]);
  }

  /** `@/`, `~/` and `$lib/` are often declared only in a bundler's configuration, which is code. */
  #byConvention(from: string, specifier: string): string | undefined {
    const inSource = specifier.replace(/^[@~]\//, './src/').replace(/^\$lib\b/, './src/lib');
    if (inSource === specifier) return undefined;
    const folder = nearestFolder(from, (above) => this.#checkout.files.has(`${above}/package.json`));
    return this.#first(`${folder}/package.json`, [inSource]);
  }

  /** The manifest of each package in the checkout, by name. Of two with one name, the shallower wins. */
  #workspace(): Map<string, string> {
    this.#packages ??= new Map(
      [...this.#checkout.files]
        .filter((path) => posix.basename(path) === 'package.json')
        .sort((a, b) => b.split('/').length - a.split('/').length)
        .map((path) => [packageName(this.#checkout, path), path]),
    );
    return this.#packages;
  }

  #first(from: string, specifiers: string[]): string | undefined {
    // Only the folder counts, so the lookup is the same whichever of its files asks first.
    const file = `${posix.dirname(from)}/_`;
    for (const specifier of specifiers) {
      const found = this.#find({ kind: 'import', file, specifier });
      if (found) return found;
    }
    return undefined;
  }

  #find(lookup: Lookup): string | undefined {
    const found = this.#onDisk(lookup);
    const isListed = this.#checkout.files.has(found);
    // Only a script beside it could take this file's place, and the checkout's state covers those, ignored or not.
    const named = lookup.specifier.startsWith('.') && posix.join(posix.dirname(lookup.file), lookup.specifier);
    const isSettled = isListed && named && withoutExtension(named) === withoutExtension(found);
    if (!isSettled) noteLookup(this.#checkout, lookup, found);
    return isListed ? found : undefined;
  }
}

const SCRIPT_EXTENSION = /\.[cm]?[jt]sx?$/;

/** The paths by which a file can be imported. */
export function importNamesOf(path: string): string[] {
  const name = withoutExtension(path);
  return name.endsWith('/index') ? [name, posix.dirname(name)] : [name];
}

export function withoutExtension(path: string): string {
  return path.replace(/\.[cm]?[jt]sx?$|\/$/, '');
}

/** Templates and fixtures hold manifests that are not JSON; they name no package. */
function packageName(checkout: Checkout, manifest: string): string {
  const fields = parseIfJson(textOrEmpty(checkout, manifest)) as { name?: unknown } | undefined;
  return String(fields?.name ?? '');
}

const EXTENSIONS = ['ts', 'tsx', 'js', 'jsx', 'mjs', 'cjs', 'mts', 'cts', 'svelte', 'vue', 'svelte.ts', 'svelte.js'];
const TEST_MARK = /(?:^|[._-])(?:test|spec|test-d|cy|e2e)$|^test[._-]/i;
const TEST_FOLDER = /(?<=^|\/)(?:__tests__|tests?|specs?)(?:\/(?:unit|integration))?\//i;

/** The module that a test file is named after: beside it, in the tree that mirrors its folder, or among its imports. */
export function findNamesake(test: string, imported: string[], checkout: Checkout): string | undefined {
  const { dir, name } = posix.parse(test);
  const stem = name.replace(TEST_MARK, '') || 'index';
  const folder = dir ? `${dir}/` : '';
  const folders = [...new Set([folder, ...['', 'src/', 'lib/'].map((root) => folder.replace(TEST_FOLDER, root))])];
  const isSource = (path: string): boolean => path !== test && !isTestSide(checkout, path);

  // `router.browser.test.ts` is about `router.ts` unless there is a `router.browser.ts`.
  for (const wanted of new Set([stem, stem.split('.')[0] as string])) {
    const near = folders
      .flatMap((each) => [`${each}${wanted}`, `${each}${wanted}/index`])
      .flatMap((base) => EXTENSIONS.map((extension) => `${base}.${extension}`))
      .filter((path) => checkout.files.has(path) && isSource(path));
    const named = imported.filter((path) => isSource(path) && moduleName(path) === wanted.toLowerCase());
    const found = near.find((path) => imported.includes(path)) ?? named[0] ?? near[0];
    if (found) return found;
  }
  return undefined;
}

function moduleName(path: string): string | undefined {
  const { dir, name, ext } = posix.parse(path);
  return EXTENSIONS.includes(ext.slice(1)) ? (name === 'index' ? posix.basename(dir) : name).toLowerCase() : undefined;
}
