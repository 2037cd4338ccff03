import { posix } from 'node:path';
import type { Checkout } from '../../../checkout/checkout.js';
import { isTestSide } from '../../../checkout/test-files.js';
import type { ImportResolver } from './resolver.js';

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
