import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fillExcerpts } from '../../../src/main/html/excerpts.js';
import { withoutLocalPaths } from '../../../src/main/html/repo-data.js';
import { useless } from '../../support/cli.js';
import { makeRepo } from '../../support/repo.js';

test('--html saves every row, whatever the table shows, and no path of this machine', async () => {
  const { root } = makeRepo({
    'test/a.test.js': "test('right\u202eleft', () => {\n  expect(a()).toBeDefined();\n});\n",
    'test/b.test.js': "test('b', () => {\n  expect(b()).toBe(1);\n});\n",
  });
  const { stdout } = await useless(root, '--html', 'page.html', '--top', '1', '--pattern', 'test');
  expect(stdout).toContain('2 test files');
  const html = readFileSync(join(root, 'page.html'), 'utf8');
  expect(html).toContain(`content="default-src 'none'; script-src 'sha256-`);

  const blocks = [...html.matchAll(/gzip">([\w+/=]+)</g)].map(
    ([, data]) => `${gunzipSync(Buffer.from(data, 'base64'))}`,
  );
  expect([html, ...blocks].filter((text) => text.includes(root))).toEqual([]);
  const { files, notes } = JSON.parse(blocks[1]);
  expect(files.map(({ tests }) => tests[0].title)).toEqual(['right\\u202eleft', 'b']);
  expect(notes).toEqual(['Only the files that these patterns select: test']);
});

test.each([
  ['cannot read /srv/my work/app: no such file.', 'cannot read …/app: no such file.'],
  ["open '/var/lib/x/a.js'", "open '…/a.js'"],
  ['the report C:\\Users\\me\\m.json had bail on', 'the report …/m.json had bail on'],
  ['cannot clone file:///mnt/git/app.git', 'cannot clone …/app.git'],
  ['cannot clone https://example.com/a/b: test/a/b.js', 'cannot clone https://example.com/a/b: test/a/b.js'],
])('%s loses its local folders', (message, shareable) => {
  expect(withoutLocalPaths(message, '/srv/my work/app')).toBe(shareable);
});

test('a small allowance goes to what fails the audit, and then to what is flagged', () => {
  const testAt = (line, finding, score) => ({ line, endLine: line, finding, score, terms: [] });
  const tests = [testAt(10, 'clean', 30), testAt(20, 'review', 5), testAt(30, 'clean', 0)];
  const file = { path: 'a.test.js', finding: 'clean', terms: [], tests, text: {} };
  const audit = [{ file: 'a.test.js', line: 30, endLine: 30, evidenceLine: 30, gates: true }];
  fillExcerpts(new Map([[file, Array(30).fill('123456789')]]), audit, 40);
  expect(Object.keys(file.text)).toEqual(['20', '28', '29', '30']);
});
