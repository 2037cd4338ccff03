import { expect, test } from 'vitest';
import { useless } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { SOUND } from '../../pipeline/support.js';

test('explain says why a file is left out', async () => {
  const { root } = makeRepo({
    'a.test.js': SOUND,
    'old/b.test.js': SOUND,
    'useless.config.json': '{"exclude": ["old"]}',
  });
  expect((await useless(root, 'explain', 'old/b.test.js')).stderr).toBe(
    'useless: old/b.test.js is left out of this scan (excluded by old).\n',
  );
});

test('a scan without rows names deleted tests and what is left out', async () => {
  const repo = makeRepo({ 'a.test.js': SOUND, 'b.test.js': SOUND, 'test/fixtures/c.test.js': SOUND }, { commit: true });
  repo.remove('b.test.js');
  expect((await useless(repo.root, '--since', 'HEAD')).stdout).toMatch(
    /deleted, renamed or emptied: b.test.js.*\nLeft out \(fixtures\)/,
  );
});

test('many tests in one unparsed format take one line', async () => {
  const files = Array.from({ length: 30 }, (_, index) => [`p${index}_test.go`, 'func TestP(t *testing.T) {}']);
  const { stderr } = await useless(makeRepo({ 'a.test.js': SOUND, ...Object.fromEntries(files) }).root);
  expect(stderr).toMatch(/^useless: p0_test.go, .* and 25 more: not supported: tests in Go .*\n$/);
});
