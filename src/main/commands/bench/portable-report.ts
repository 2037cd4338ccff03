/** Makes a report fit to publish: it holds no source text, and no path of the machine that made it. */
import { posix } from 'node:path';
import { groupBy } from '../../../shared/collections.js';
import { isAbsolute, normalise } from '../../evidence/matching/paths.js';
import { sourcePaths } from '../../evidence/mutation/gather.js';
import { isPath, matchTests, type Scan } from '../../evidence/mutation/match.js';
import { reduceReport } from '../../evidence/mutation/reduce.js';
import type { MutationReport, ReportedTest } from '../../evidence/mutation/report.js';

/** Paths become relative to the scanned root, so `projectRoot` is no longer needed, even in a monorepo. */
export function portableReport(report: MutationReport, scan: Scan): MutationReport {
  const { projectRoot, files, testFiles = {}, ...rest } = reduceReport(report);
  const { overlay } = matchTests(report, scan);
  const sourcePath = sourcePaths(report, overlay, scan);
  const testPath = (key: string) => (isPath(key) ? withoutFolders(overlay?.(key) ?? key) : key);
  const withoutRoot = (test: ReportedTest) => ({ ...test, name: hideFolders(test.name, [projectRoot, scan.root]) });

  const mutants = regroup(files, (key) => withoutFolders(sourcePath(key)));
  const tests = regroup(testFiles, testPath);
  return {
    ...rest,
    files: Object.fromEntries(mutants.map(([path, same]) => [path, { mutants: same.flatMap((file) => file.mutants) }])),
    testFiles: Object.fromEntries(
      tests.map(([path, same]) => [path, { tests: same.flatMap((file) => file.tests.map(withoutRoot)) }]),
    ),
  };
}

/** A file outside the checkout keeps only its name. */
function withoutFolders(path: string): string {
  const plain = normalise(path);
  return isAbsolute(plain) || plain.startsWith('../') ? `outside-the-checkout/${posix.basename(plain)}` : plain;
}

/**
 * Removes local folders from a title, which may list fixture paths. A folder as short as `/app` could be a route, and
 * stays.
 */
function hideFolders(title: string, folders: (string | undefined)[]): string {
  const specific = folders.flatMap((folder) => (folder && /[^\\/][\\/][^\\/]/.test(folder) ? folder : []));
  return specific.reduce((text, folder) => text.replaceAll(folder, '.'), title);
}

function regroup<Value>(record: Record<string, Value>, pathOf: (key: string) => string): [string, Value[]][] {
  const groups = groupBy(Object.entries(record), ([key]) => pathOf(key));
  return [...groups].map(([path, entries]) => [path, entries.map(([, value]) => value)]);
}
