// The fixture is a small project. A line that ends in `want: …` must have exactly those findings, and any other line none.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { auditRepo } from '../../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../../support/repo.js';

const PROJECT = fileURLToPath(new URL('../../../fixtures/verdicts/', import.meta.url));
const paths = readdirSync(PROJECT, { recursive: true }).filter((path) => statSync(join(PROJECT, path)).isFile());
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(PROJECT, path), 'utf8')]));

const wanted = Object.entries(files).flatMap(([path, text]) =>
  text.split('\n').flatMap((line, index) => {
    const want = /\/\/ want: (.*)$/.exec(line)?.[1];
    return want ? [`${path}:${index + 1} ${want}`] : [];
  }),
);

async function verdicts(contents, options = {}) {
  const { findings } = await auditRepo({ root: makeRepo(contents).root, ...options });
  return findings.map(({ file, line, rule, gates }) => `${file}:${line} ${rule}${gates ? ' gates' : ''}`).sort();
}

describe('the audit of a JavaScript project', () => {
  it('has the findings that its lines name', async () => {
    expect(await verdicts(files)).toEqual(wanted.toSorted());
  });

  it('has them without a grammar, and as Windows saves it', async () => {
    const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
    expect(await verdicts(Object.fromEntries(saved), { ast: false })).toEqual(wanted.toSorted());
  });
});
