// In the package, each test that cannot fail says `want: RULE` on the line that declares it.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { auditRepo } from '../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../support/repo.js';

const TESTS = 'Tests/ShopTests/CartTests.swift';

it('follows helpers as far as Swift lets a test reach them, and no further', async () => {
  const { root } = makeRepo();
  cpSync(new URL('../../fixtures/swift-audit', import.meta.url), root, { recursive: true });
  const wanted = readFileSync(join(root, TESTS), 'utf8')
    .split('\n')
    .flatMap(
      (text, index) =>
        /want: (.+)/
          .exec(text)
          ?.slice(1)
          .map((rule) => `${TESTS}:${index + 1} ${rule}`) ?? [],
    );

  const { findings } = await auditRepo({ root });
  expect(findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort()).toEqual(wanted.sort());
});
