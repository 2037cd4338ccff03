import { expect, it } from 'vitest';
import { rankingPage } from '../../../src/main/commands/scan/report.js';
import { rankAndExplain } from '../../../src/main/explanation/explain-data.js';
import { repoData } from '../../../src/main/html/repo-data.js';
import { rank } from '../../../src/main/pipeline/library.js';
import { makeRepo } from '../../support/repo.js';
import { SOUND } from './support.js';

const { root } = makeRepo({ 'a.test.js': SOUND, 'test/fixtures/b.test.js': SOUND });

it('tells a caller of the library what was left out', async () => {
  const leftOut = [];
  await rank({ root, onLeftOut: (entry) => leftOut.push(entry) });
  expect(leftOut).toEqual([
    { path: 'test/fixtures/', reason: 'fixtures', files: 1, paths: ['test/fixtures/b.test.js'] },
  ]);
});

it("names it in the ranking's heading and in the page", async () => {
  const line = 'Left out (fixtures): test/fixtures/ (1 possible test file)';
  const ranking = await rankAndExplain({ root });
  expect(rankingPage({ ...ranking, problems: [] }, { top: 0, minScore: 0, perTest: false }).heading).toContain(line);
  expect(repoData(ranking, 0).leftOut).toEqual([line]);
});
