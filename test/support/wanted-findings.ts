import { expect } from 'vitest';
import { auditRepo } from '../../src/main/pipeline/repo.js';
import { makeRepo } from './repo.js';

/** Audits the files, whose lines say `// want: RULE` where a finding must gate, and `// want: unread` where reading must stop. */
export async function expectWantedFindings(files: Record<string, string>) {
  const report = await auditRepo({ root: makeRepo(files).root });
  const wanted = Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => {
      const rule = /\/\/ want: (.+)/.exec(line)?.[1];
      return rule ? `${file}:${index + 1} ${rule}` : [];
    }),
  );
  const found = [
    ...report.findings.filter(({ gates }) => gates).map(({ file, line, rule }) => `${file}:${line} ${rule}`),
    ...report.unread.map(({ file, line }) => `${file}:${line} unread`),
  ];
  expect(found.sort()).toEqual(wanted.sort());
  return report;
}
