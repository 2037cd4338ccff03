import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { ResolverFactory } from 'oxc-resolver';
import { type Checkout, pathBelow } from '../../checkout/checkout.js';
import { parseIfJson } from '../../read-input.js';
import { nearestFolder, textOrEmpty } from '../files.js';

const OPTIONS = {
  extensions: ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts'],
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

/** Follows imports to files of the checkout, through tsconfig paths and workspace packages, without `node_modules`. */
export class ImportResolver {
  readonly #checkout: Checkout;
  // A tsconfig that does not parse fails every lookup, so relative imports go without.
  readonly #plain = new ResolverFactory(OPTIONS);
  readonly #withTsconfig = this.#plain.cloneWithOptions({ ...OPTIONS, tsconfig: 'auto' });
  readonly #known = new Map<string, string | undefined>();
  #packages: Map<string, string> | undefined;

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
  }

  resolve(from: string, specifier: string): string | undefined {
    if (isBuiltin(specifier)) return undefined;
    const key = `${posix.dirname(from)}\0${specifier}`;
    if (!this.#known.has(key)) this.#known.set(key, this.#search(from, specifier));
    return this.#known.get(key);
  }

  #search(from: string, specifier: string): string | undefined {
    if (specifier.startsWith('.')) {
      // A test may import the build output, or a package by its folder, which is not built here.
      const unbuilt = [specifier.replace(BUILD_FOLDER, '$1src'), `${specifier}/src`, `${specifier}/lib`];
      return this.#first(from, [specifier, ...unbuilt]);
    }
    return (
      this.#find(this.#withTsconfig, from, specifier) ??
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
    for (const specifier of specifiers) {
      const found = this.#find(this.#plain, from, specifier);
      if (found) return found;
    }
    return undefined;
  }

  #find(resolver: ResolverFactory, from: string, specifier: string): string | undefined {
    const { top, files } = this.#checkout;
    const { path } = resolver.resolveFileSync(join(top, from), specifier);
    const found = path && pathBelow(top, path);
    return found && files.has(found) ? found : undefined;
  }
}

/** Templates and fixtures hold manifests that are not JSON; they name no package. */
function packageName(checkout: Checkout, manifest: string): string {
  const fields = parseIfJson(textOrEmpty(checkout, manifest)) as { name?: unknown } | undefined;
  return String(fields?.name ?? '');
}
