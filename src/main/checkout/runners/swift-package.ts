/** The test targets that a `Package.swift` writes out. The manifest is a program, so only its literals are believed. */
import { posix } from 'node:path';
import { Source } from '../../../worker/parse/tree.js';
import { SwiftFile } from '../../../worker/swift/file.js';
import { type Node, parse } from '../../../worker/swift/parse.js';
import { argumentsOf, type Call, callAt, isMember, labelled, stringOf } from '../../../worker/swift/syntax.js';
import type { Checkout } from '../checkout.js';
import { foldersAbove, textOrEmpty } from '../text.js';

interface TestTarget {
  /** The target's folder. It ends in a slash, or is empty for the top of the checkout. */
  folder: string;
  /** Whether the target compiles a file of its folder. Undefined where the manifest computes the answer. */
  compiles(path: string): boolean | undefined;
}

interface SwiftPackage {
  manifest: string;
  targets: TestTarget[];
}

/** Where SwiftPM looks for a test target that has no `path:`. */
const TARGET_ROOTS = ['Tests', 'Sources', 'Source', 'src', 'srcs'];

const packages = new WeakMap<Checkout, Map<string, SwiftPackage | undefined>>();

/** The nearest package above a file. */
export function packageOf(checkout: Checkout, path: string): SwiftPackage | undefined {
  const read = packages.get(checkout) ?? new Map<string, SwiftPackage | undefined>();
  packages.set(checkout, read);
  for (const folder of foldersAbove(path)) {
    if (!read.has(folder)) read.set(folder, packageAt(checkout, posix.join(folder, 'Package.swift')));
    if (read.get(folder)) return read.get(folder);
  }
  return undefined;
}

function packageAt(checkout: Checkout, manifest: string): SwiftPackage | undefined {
  const text = checkout.files.has(manifest) ? textOrEmpty(checkout, manifest) : undefined;
  // A source file may have that name too.
  if (
    text === undefined ||
    (/\b(?:struct|class|enum|extension) Package\b/.test(text) && !text.includes('PackageDescription'))
  )
    return undefined;
  return { manifest, targets: targetsOf(checkout, manifest, text) };
}

/** The test targets whose folder holds a file. */
export function targetsAround(checkout: Checkout, path: string): TestTarget[] {
  return packageOf(checkout, path)?.targets.filter(({ folder }) => path.startsWith(folder)) ?? [];
}

function targetsOf(checkout: Checkout, manifest: string, text: string): TestTarget[] {
  const file = new SwiftFile(parse(text).root, new Source(text));
  const folderAt = (path: string) => posix.join(posix.dirname(manifest), path, '/').replace(/^\.\/$/, '');
  const exists = (folder: string) => [...checkout.files].some((path) => path.startsWith(folder));
  return file.calls
    .filter(({ name }) => name === 'testTarget')
    .flatMap((call) => {
      const written = labelled(call, 'path');
      const given = literalOf(written ?? labelled(call, 'name') ?? [], file);
      if (given === undefined) return [];
      const folder = written ? folderAt(given) : TARGET_ROOTS.map((root) => folderAt(`${root}/${given}`)).find(exists);
      return folder === undefined ? [] : targetAt(folder, call, file);
    });
}

function targetAt(folder: string, call: Call, file: SwiftFile): TestTarget {
  const [excluded, resources, sources] = ['exclude', 'resources', 'sources'].map((label) => {
    const list = labelled(call, label);
    return list && pathsOf(list, file).map((path) => path && posix.join(folder, path, '/').replace(/^\.\/$/, ''));
  });
  return {
    folder,
    compiles(path) {
      const holds = (entry: string | undefined) => entry !== undefined && `${path}/`.startsWith(entry);
      const left = [...(excluded ?? []), ...(resources ?? [])];
      if (left.some(holds)) return false;
      if (sources && !sources.some(holds)) return sources.includes(undefined) ? undefined : false;
      return left.includes(undefined) ? undefined : true;
    },
  };
}

/** The entries of `["a", .copy("b")]`, with undefined for whatever is computed. */
function pathsOf(expression: Node[], file: SwiftFile): (string | undefined)[] {
  const nodes = file.valueOf(expression);
  const entries = nodes
    .filter(({ text }) => text === '[')
    .flatMap(argumentsOf)
    .map(({ value }) => literalOf(callAt(value.find(isMember))?.args[0]?.value ?? value, file));
  return nodes.every(({ text }) => text === '[' || text === '+') ? entries : [...entries, undefined];
}

function literalOf(expression: Node[], file: SwiftFile): string | undefined {
  const [only, ...rest] = file.valueOf(expression);
  return rest.length === 0 && only?.children.length === 0 ? stringOf(only) : undefined;
}
