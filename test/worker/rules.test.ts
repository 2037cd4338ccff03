// The cases of each rule are in fixtures/rules/<rule>/<language>, and follow the convention of wanted-findings.ts.
// A comment `tests: N` also pins how many tests a file has.
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { auditRepo } from '../../src/main/pipeline/repo.js';
import { AUDIT_RULES } from '../../src/shared/audit-rules.js';
import { makeRepo } from '../support/repo.js';
import { foundIn, readTree, wantedIn } from '../support/wanted-findings.js';

const files = readTree(fileURLToPath(new URL('../fixtures/rules', import.meta.url)));
const folders = [...new Set(Object.keys(files).map((path) => path.split('/', 2).join('/')))];
const wanted = wantedIn(files);
const { root } = makeRepo(files);
const report = await auditRepo({ root, jobs: 1 });

const within = (folder: string, lines: string[]) => lines.filter((line) => line.startsWith(`${folder}/`));

it.each(folders)('%s has the findings that its lines name', (folder) => {
  expect(within(folder, foundIn(report))).toEqual(within(folder, wanted));
});

it('counts the tests that a file says it has', () => {
  const pinned = Object.entries(files).flatMap(([path, text]) => {
    const count = /^(?:\/\/|#) tests: (\d+)$/m.exec(text)?.[1];
    return count ? [[path, Number(count)]] : [];
  });
  const counted = report.record.files.map(({ signals }) => [signals.file, signals.tests]);
  expect(Object.fromEntries(counted)).toMatchObject(Object.fromEntries(pinned));
});

it('finds the same without a grammar, and as Windows saves the files', async () => {
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  expect(foundIn(await auditRepo({ root: makeRepo(Object.fromEntries(saved)).root, ast: false }))).toEqual(wanted);
});

it('finds the same, in the same order, on several threads', async () => {
  expect((await auditRepo({ root, jobs: 3 })).findings).toEqual(report.findings);
});

describe.each(Object.entries(AUDIT_RULES))('%s', (rule, { languages }) => {
  it('has a guilty case in each language that it lists, and in no other', () => {
    const guilty = wanted.filter((line) => line.startsWith(`${rule}/`) && line.split(' ')[1] === rule);
    expect(new Set(guilty.map((line) => line.split('/')[1]))).toEqual(new Set(languages));
  });
});
