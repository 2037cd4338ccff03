/** Describes the tests that a report does not cover: those left out on purpose, and those removed since a ref. */
import type { LeftOut } from '../../shared/records.js';
import { counted, someOf } from './wording.js';

const REASONS: Record<LeftOut['reason'], string> = {
  excluded: 'excluded',
  runner: "not collected by the runner's settings",
  fixtures: 'fixtures',
  language: 'example or vendored code in a language that is not read',
  sparse: 'outside the sparse checkout',
  submodule: 'submodule',
  repository: 'nested repository',
  link: 'linked folder',
};

export function whyLeftOut({ reason, path }: LeftOut): string {
  return reason === 'excluded' ? `excluded by ${path}` : `${REASONS[reason]}: ${path}`;
}

/** Drops the paths outside a sparse checkout that contain no tests, of which there are many. */
export function worthNaming(leftOut: LeftOut[]): LeftOut[] {
  return leftOut.filter(({ reason, files }) => reason !== 'sparse' || files !== 0);
}

export function describeLeftOut(entry: LeftOut): string {
  return lineOf(entry.reason, [entry]);
}

/** One line for each reason. */
export function leftOutLines(leftOut: LeftOut[]): string[] {
  return (Object.keys(REASONS) as LeftOut['reason'][]).flatMap((reason) => {
    const entries = worthNaming(leftOut).filter((entry) => entry.reason === reason);
    return entries.length > 0 ? [lineOf(reason, entries)] : [];
  });
}

function lineOf(reason: LeftOut['reason'], entries: LeftOut[]): string {
  const files = entries.reduce((sum, entry) => sum + (entry.files ?? 0), 0);
  const isPartlyKnown = entries.some((entry) => entry.files === null);
  const count =
    isPartlyKnown && files === 0
      ? 'test files not counted'
      : `${isPartlyKnown ? 'at least ' : ''}${counted(files, 'possible test file')}`;
  const largestFirst = entries.toSorted((a, b) => (b.files ?? 1) - (a.files ?? 1));
  return `Left out (${REASONS[reason]}): ${someOf(largestFirst.map(({ path }) => path))} (${count})`;
}

export function removedLine(removed: string[]): string {
  return `${counted(removed.length, 'test file')} deleted, renamed or emptied: ${someOf(removed)}`;
}

/** Why `--since` leaves no file in the report. */
export function nothingChanged(since: string | undefined, testFiles: number, removed: string[]): string {
  const examined = `(${counted(testFiles, 'test file')} examined)`;
  if (removed.length === 0) return `No test file or helper changed since ${since} ${examined}.`;
  return `Since ${since}, ${removedLine(removed)}. The others are unchanged ${examined}.`;
}
