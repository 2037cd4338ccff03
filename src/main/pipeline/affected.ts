/**
 * Which test files `--since` reports. What was removed leaves no trace in today's files, so the files are
 * linked a second time, as they were at the merge base.
 */
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FileAudit } from '../../shared/audit.js';
import type { Checkout } from '../checkout/checkout.js';
import { runnerRulesFor } from '../checkout/runners/index.js';
import type { Changes } from '../checkout/since.js';
import { isTestSide } from '../checkout/test-files.js';
import { hasTestName, languageOf } from '../checkout/test-paths.js';
import { importNamesOf, withoutExtension } from './link/javascript.js';
import type { FactsOf } from './link/link.js';
import { linkFiles } from './link/link.js';
import type { LinkedFile } from './link/linked-file.js';

export interface Comparison {
  checkout: Checkout;
  changes: Changes;
  /** Today's test files. */
  files: LinkedFile[];
  /** The candidates at the merge base. */
  candidatesBefore: string[];
  factsNow: FactsOf;
  factsBefore: FactsOf;
  observe(file: LinkedFile): FileAudit;
}

export interface Affected {
  reported: Set<string>;
  /** Changed files that held tests at the merge base, and hold none today. */
  removed: string[];
  warning: string | null;
}

const RUNNER_CONFIG =
  /(?:^|\/)(?:(?:vitest|jest|cypress|playwright|ava|karma)\.(?:[\w.-]+\.)?(?:config|conf|workspace)\.\w+|\.mocharc\.\w+|\.?pytest\.(?:ini|toml))$/;

export async function findAffected(comparison: Comparison): Promise<Affected> {
  const { checkout, changes, files, observe } = comparison;
  if (changes.paths.size === 0) return { reported: new Set(), removed: [], warning: null };
  const usesChanged = ({ path, helpers }: LinkedFile) => [path, ...helpers].some((used) => changes.paths.has(used));
  const deleted = [...changes.paths].filter((path) => !checkout.files.has(path) && isTestSide(checkout, path));
  const deletedNames = new Set(deleted.filter(languageOf).flatMap(importNamesOf));
  // Test files are seldom each other's helpers, and nearly every change has some.
  const unknown = changes.unknown.filter(
    (path) => RUNNER_CONFIG.test(path) || (languageOf(path) && isTestSide(checkout, path) && !hasTestName(path)),
  );
  const isPlainlyAffected = (file: LinkedFile) =>
    usesChanged(file) || importsAny(file, deletedNames) || unknown.some((path) => mayServe(path, file));
  const reported = new Set(files.filter(isPlainlyAffected).map(({ path }) => path));

  const listed = new Set(files.map(({ path }) => path));
  const before = await linkBefore(comparison);
  for (const file of files.filter(({ path }) => !reported.has(path))) {
    const old = before.get(file.path);
    const isSame =
      old !== undefined &&
      !usesChanged(old) &&
      isDeepStrictEqual(old.helpers.toSorted(), file.helpers.toSorted()) &&
      isDeepStrictEqual(observe(old), observe(file));
    if (!isSame) reported.add(file.path);
  }

  const heldTests = [...before.values()]
    .filter(({ path, tests }) => tests.length > 0 && changes.paths.has(path))
    .map(({ path }) => path);
  const gone = changes.unknown.filter((path) => path.startsWith(checkout.prefix) && hasTestName(path));
  const removed = [...heldTests, ...gone.filter((path) => !checkout.files.has(path))].filter(
    (path) => !listed.has(path),
  );
  const warning =
    unknown.length > 0
      ? `--since: this partial clone lacks the earlier content of ${unknown[0]}, so every test file that may use it is reported. ${changes.remedy}`
      : null;
  return { reported, removed: removed.sort(), warning };
}

async function linkBefore({ checkout, changes, factsNow, factsBefore, candidatesBefore }: Comparison) {
  const settingsOf = (at: Checkout, path: string) => runnerRulesFor(at, path)?.settingsFor(path);
  const factsOf: FactsOf = async (path) => {
    if (!checkout.files.has(path)) return factsBefore(path);
    const facts = await factsNow(path);
    // Production code is taken as it is today: a change to it alone selects nothing.
    if (facts && !facts.testSide) return facts;
    const isSame =
      !changes.paths.has(path) && isDeepStrictEqual(settingsOf(changes.before, path), settingsOf(checkout, path));
    return isSame ? facts : factsBefore(path);
  };
  return new Map((await linkFiles(changes.before, candidatesBefore, factsOf)).map((file) => [file.path, file]));
}

/** JavaScript's imports are resolved on the disk, where a deleted file is not, so those are matched by path. */
function importsAny({ module }: LinkedFile, names: Set<string>): boolean {
  if (names.size === 0) return false;
  return module.support.some(({ path, facts, imports }) =>
    facts.imports.some((specifier) => {
      if (facts.language !== 'javascript') return false;
      if (specifier.startsWith('.')) return names.has(withoutExtension(posix.join(posix.dirname(path), specifier)));
      // An alias stands for some folder: `@test/hooks` may be `test/support/hooks`.
      const rest = withoutExtension(specifier).replace(/^[^/]*\//, '/');
      return !imports.has(specifier) && rest.startsWith('/') && [...names].some((name) => name.endsWith(rest));
    }),
  );
}

/** Whether a helper or settings file of unknown content could have applied to a test file without an import. */
function mayServe(helper: string, { path, module }: LinkedFile): boolean {
  if (module.companions?.modules.some((companion) => companion.path === helper)) return true;
  const folder = posix.dirname(helper);
  const needsNoImport = RUNNER_CONFIG.test(helper) || /(?:^|\/)conftest\.py$|\.(?:cs|swift)$|setup/i.test(helper);
  return needsNoImport && (folder === '.' || path.startsWith(`${folder}/`));
}
