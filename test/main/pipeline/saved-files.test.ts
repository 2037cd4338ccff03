import { expect, it } from 'vitest';
import { useless } from '../../support/cli.js';
import { makeRepo } from '../../support/repo.js';

it('audits files as editors and file systems leave them', async () => {
  const { root } = makeRepo({
    'nul.test.js': "it('a', () => { total('\0'); });\nit('b', () => { expect(total('\0')).toBe(1); });\n",
    'test_latin1.py': Buffer.from(
      '# café\ndef test_a():\n    total("é")\ndef test_b():\n    assert total("é") == total("è")\n',
      'latin1',
    ),
    'test_names.py': Buffer.from(
      'def test_café():\n    assert total(1)\ndef test_cafè():\n    assert total(2)\n',
      'latin1',
    ),
    'test_getattr.py': 'def test_a(case):\n    getattr(case, "assertIn")(1, total(1))\n',
    'test_tabs.PY': 'def test_a():\r\ttotal(1)\r\f\rdef test_b():\r\ttotal(1)\r\f\r\tassert total(1) == 1\r',
    'Tests/CartTests.SWIFT': 'import XCTest\nclass CartTests: XCTestCase { func testA() { total(1) } }\n',
  });
  // SARIF reads each file a second time, for its columns.
  const [{ results }] = JSON.parse((await useless(root, 'audit', '--format', 'sarif')).stdout).runs;
  const found = results.map(
    ({ ruleId, locations: [{ physicalLocation: at }] }) =>
      `${at.artifactLocation.uri}:${at.region.startLine} ${ruleId}`,
  );
  expect(found.sort()).toEqual([
    'Tests/CartTests.SWIFT:2 zero-assertion',
    'nul.test.js:1 zero-assertion',
    'test_latin1.py:2 zero-assertion',
    'test_tabs.PY:1 zero-assertion',
  ]);
});
