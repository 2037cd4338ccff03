/** What a change adds to the config file and to baselines, and the test files that it hides from the runner. */
import { posix } from 'node:path';
import { CHANGE_KINDS, type LocatedChange } from '../../../shared/review.js';
import type { BaselineEntry } from '../../checkout/baseline-file.js';
import { type Checkout, shownPath } from '../../checkout/checkout.js';
import type { SnapshotConfig } from '../../checkout/config.js';
import { parsePathspec } from '../../checkout/pathspec.js';
import type { Revisions } from '../../checkout/revisions.js';
import { textOrEmpty } from '../../checkout/text.js';
import { counted } from '../../output/wording.js';
import type { LinkedFile } from '../link/linked-file.js';

function excluded(checkout: Checkout, path: string, line: number, message: string): LocatedChange {
  const file = shownPath(checkout, path);
  const { repair } = CHANGE_KINDS.excluded;
  const site = { file, line, endLine: line, atBase: false };
  return {
    kind: 'excluded',
    file,
    line,
    test: null,
    gates: false,
    message,
    repair,
    before: null,
    after: null,
    unit: null,
    site,
  };
}

function lineOf(text: string, offset: number): number {
  return text.slice(0, Math.max(0, offset)).split('\n').length;
}

/** `hidden` are the test files that were read at the base, and that still exist and are not read now. */
export function configChanges(
  { after }: Revisions,
  old: SnapshotConfig,
  { path, exclude, exclusions, assertionNames = [] }: SnapshotConfig,
  hidden: LinkedFile[],
): LocatedChange[] {
  const text = path === null ? '' : textOrEmpty(after, path);
  const added = (entry: string, message: string) =>
    path === null ? [] : excluded(after, path, lineOf(text, text.indexOf(JSON.stringify(entry))), message);
  const testsIn = (files: LinkedFile[]) => counted(files.flatMap(({ tests }) => tests).length, 'test');
  const matchers = exclusions.map((exclusion) => parsePathspec(after, exclusion).matches);
  return [
    ...exclude.flatMap((entry, index) => {
      if (old.exclude.includes(entry)) return [];
      const files = hidden.filter((file) => matchers[index]?.(file.path));
      const effect =
        files.length > 0 ? `, so ${testsIn(files)} in ${counted(files.length, 'file')} will not be judged` : '';
      return added(entry, `"${entry}" was added to \`exclude\`${effect}`);
    }),
    ...assertionNames
      .filter((name) => !old.assertionNames?.includes(name))
      .flatMap((name) =>
        added(name, `"${name}" was added to \`assertionNames\`, so any call of it counts as an assertion`),
      ),
    ...hidden
      .filter((file) => !matchers.some((matches) => matches(file.path)))
      .map((file) =>
        excluded(
          after,
          file.path,
          1,
          `the runner's settings no longer collect this file, which has ${testsIn([file])}`,
        ),
      ),
  ];
}

/** A test's file and full name at the base, and now. */
export type Followed = { oldFile: string; oldName: string; file: string; name: string }[];

/** A baseline can have any name, so each changed JSON file that parses as one counts. */
export async function baselineChanges(
  { before, after, paths }: Revisions,
  followed: Followed,
): Promise<LocatedChange[]> {
  const baselinesIn = (checkout: Checkout) =>
    [...paths]
      .filter((path) => path.endsWith('.json') && checkout.files.has(path))
      .map((path) => ({ path, text: textOrEmpty(checkout, path) }))
      .filter(({ text }) => text.includes('"findings"'));
  const now = baselinesIn(after);
  if (now.length === 0) return [];
  // Imported lazily: zod is slow to load.
  const { parseBaseline } = await import('../../checkout/baseline-file.js');
  const entriesOf = ({ path, text }: (typeof now)[number]): BaselineEntry[] => {
    try {
      return parseBaseline(text, path);
    } catch {
      return [];
    }
  };

  const keyOf = (...parts: unknown[]) => JSON.stringify(parts);
  const fromTop = (file: string) => posix.join(after.prefix, file);
  const renamed = new Map(followed.map((each) => [keyOf(fromTop(each.oldFile), each.oldName), each]));
  const accepted = new Map<string, number>();
  const accept = (key: string, count: number) => accepted.set(key, (accepted.get(key) ?? 0) + count);
  for (const { file, test, rule, advisory, count } of baselinesIn(before).flatMap(entriesOf)) {
    const key = keyOf(file, test, rule, advisory);
    const moved = renamed.get(keyOf(file, test));
    const movedKey = moved && keyOf(fromTop(moved.file), moved.name, rule, advisory);
    // The entry may have followed its test, or have been left as it was.
    for (const each of new Set([key, movedKey ?? key])) accept(each, count);
  }

  return now.flatMap((baseline) => {
    const places = [...baseline.text.matchAll(/"file"\s*:/g)];
    return entriesOf(baseline).flatMap(({ file, test, rule, advisory, count }, index) => {
      if (count <= (accepted.get(keyOf(file, test, rule, advisory)) ?? 0)) return [];
      const line = lineOf(baseline.text, places[index]?.index ?? 0);
      return { ...excluded(after, baseline.path, line, `the baseline now accepts ${rule} in ${file}`), test };
    });
  });
}
