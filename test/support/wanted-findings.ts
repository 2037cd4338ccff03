/**
 * The one convention for rule cases. The line that declares a test ends in a comment such as
 * `want: always-true gates, mock-only-oracle`, and a line where reading must stop in `want: unread`.
 * Any other line must have no finding.
 */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { auditRepo } from '../../src/main/pipeline/repo.js';
import { makeRepo } from './repo.js';

type Files = Record<string, string>;

/** The files below a folder, by their paths with forward slashes. */
export function readTree(root: string): Files {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).sort();
  const files = paths.filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(files.map((path) => [path.replaceAll('\\', '/'), readFileSync(join(root, path), 'utf8')]));
}

export function wantedIn(files: Files): string[] {
  const wanted = Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => {
      const wants = /(?:\/\/|#) want: (.+)/.exec(line)?.[1]?.split(', ') ?? [];
      return wants.map((want) => `${file}:${index + 1} ${want}`);
    }),
  );
  return wanted.sort();
}

export function foundIn({ findings, unread }: Awaited<ReturnType<typeof auditRepo>>): string[] {
  return [
    ...findings.map(({ file, line, rule, gates }) => `${file}:${line} ${rule}${gates ? ' gates' : ''}`),
    ...unread.map(({ file, line }) => `${file}:${line} unread`),
  ].sort();
}

export async function expectWantedFindings(files: Files) {
  const report = await auditRepo({ root: makeRepo(files).root });
  expect(foundIn(report)).toEqual(wantedIn(files));
  return report;
}
