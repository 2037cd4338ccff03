/** What a checkout's manifests say about the packages that it holds. */
import { posix } from 'node:path';
import type { Checkout } from './checkout.js';
import { isTestSide } from './test-files.js';
import { foldersAbove, textOrEmpty } from './text.js';

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.cfg', 'setup.py'];
const PACKAGE_NAME = /"name"\s*:\s*"([^"]+)"|\bname\s*=\s*["']?([\w.-]+)/;

/** A package with such a name changes how any test code runs, so its tests need not import it. */
const TOOL =
  /(?:^|[/@_-])(?:jest|vitest|mocha|chai|jasmine|sinon|testdouble|expect|should|qunit|ava|tape?|karma|pytest|mock|asynctest|babel|swc|core-js|polyfills?|shims?|sham|transpiler|loader)(?:$|[/_.-])/i;
const DOTNET_MOCKING_LIBRARY = /(?:^|\/)(?:Moq|NSubstitute|FakeItEasy)\.csproj$/;

export function manifestsAbove(checkout: Checkout, path: string): string[] {
  return foldersAbove(path)
    .flatMap((folder) => MANIFESTS.map((name) => posix.join(folder, name)))
    .filter((manifest) => checkout.files.has(manifest));
}

/** The names of the packages outside its test folders. */
export function packageNamesOf(checkout: Checkout): Set<string> {
  const manifests = [...checkout.files].filter((path) => MANIFESTS.includes(posix.basename(path)));
  const own = manifests.filter((path) => !isTestSide(checkout, path));
  return new Set(own.map((path) => nameIn(textOrEmpty(checkout, path))));
}

/** Whether a file belongs to a test runner, a mocking library, a compiler or a polyfill. */
export function isOfTestTool(checkout: Checkout, path: string): boolean {
  if (path.endsWith('.cs')) return [...checkout.files].some((file) => DOTNET_MOCKING_LIBRARY.test(file));
  const texts = manifestsAbove(checkout, path).map((manifest) => textOrEmpty(checkout, manifest));
  return texts.some((text) => TOOL.test(nameIn(text)) || /\bpytest11\b/.test(text));
}

function nameIn(manifest: string): string {
  const [, json, other] = PACKAGE_NAME.exec(manifest) ?? [];
  return json ?? other ?? '';
}
