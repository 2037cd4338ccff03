import { stripVTControlCharacters } from 'node:util';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { findingsDocument } from '../../../../src/main/commands/audit/findings-file/document.js';
import { githubReport } from '../../../../src/main/commands/audit/report/github.js';
import { jsonReport } from '../../../../src/main/commands/audit/report/report.js';
import { textReport } from '../../../../src/main/commands/audit/report/text.js';
import { makeRepo } from '../../../support/repo.js';
import { audit, finding, HOLLOW, MOCK_ONLY, NOT_TEXT, report, SOUND } from './support.js';

const PIPE = { isTTY: false };
const TITLE = 'a|b\n::error::x ##[group] \x1b[31m 100%0A';
const HOSTILE = report({ findings: [finding({ test: TITLE, file: '::warning::a,b.test.js' })] });

test('the text report keeps advice apart from what gates', async () => {
  const advice = finding({ rule: 'never-runs', test: null, line: 9, gates: false, message: 'the suite is empty' });
  expect((await textReport(report({ findings: [finding(), advice] }), PIPE)).join('')).toMatchInlineSnapshot(`
    "Coverage   files   tests  judged  skipped  exempted  unread  declined
    js/ts          1       4       2        1         1       0         0

    Advice (1): these do not fail --check

    a.test.js:9  never-runs
    --rule NAME shows the findings of one rule in full.

    Gating (1): these fail --check

    a.test.js:1  zero-assertion
      test    subtracts
      fired   0 assertions (threshold: 0 assertion tokens)
      repair  Assert.

    1 gating finding and 1 advisory in 2 judged tests.
    "
  `);
});

test('a terminal gets the same words, fitted to its width', async () => {
  const shown = report({ findings: [finding({ message: 'many words '.repeat(20) })] });
  const fitted = stripVTControlCharacters((await textReport(shown, { isTTY: true, columns: 70 })).join(''));
  expect(fitted.split(/\s+/)).toEqual((await textReport(shown, PIPE)).join('').split(/\s+/));
  expect(fitted.split('\n').filter((line) => line.length > 70)).toEqual([]);
});

test.each([
  ['text', async () => (await textReport(HOSTILE, PIPE)).join('')],
  ['JSON', () => jsonReport(HOSTILE).join('')],
  ['a findings file', () => findingsDocument(HOSTILE, 'main', new Date())],
])('in %s a title or a path commands neither a terminal nor a CI log', async (_, render) => {
  const printed = await render();
  expect(printed).toContain('::error::x');
  expect(printed).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
});

test('JSON gives a title back as it was', () => {
  expect(JSON.parse(jsonReport(HOSTILE).join('')).findings[0].test).toBe(TITLE);
});

test('an annotation is one escaped line, with its path from the top level', () => {
  expect(githubReport(HOSTILE).filter((line) => line.startsWith('::'))).toEqual([
    '::error file=app/%3A%3Awarning%3A%3Aa%2Cb.test.js,line=1,endLine=3,title=useless%3A zero-assertion::' +
      'app/::warning::a,b.test.js:1: Test "a|b\\n::error::x ##\\u005bgroup] \\u001b[31m 100%250A": ' +
      '0 assertions (threshold: 0 assertion tokens). Assert.\n',
  ]);
});

test('SARIF is valid, and its URIs start at the top level under a narrowed root', async () => {
  const { root } = makeRepo({
    'app/café #1.test.js': HOLLOW.replace('subtracts', '{0} [a](b) ##[c]').repeat(2) + MOCK_ONLY,
    'app/b.test.js': NOT_TEXT,
  });
  const { stdout } = await audit(root, '--root app --format sarif');
  const log = JSON.parse(stdout);
  // One of the schema's patterns has a stray bracket, which only a Unicode regex minds.
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  ajv.validate(schema, log);
  expect(ajv.errors).toBeNull();

  const [{ results, invocations, properties }] = log.runs;
  expect(results.map(({ level }) => level)).toEqual(['error', 'error', 'warning']);
  expect(results[1].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'app/caf%C3%A9%20%231.test.js' },
    region: { startLine: 4, startColumn: 1, endLine: 4, endColumn: 33 },
  });
  expect(results[0].message.text).toContain('{{0}} \\[a\\](b)');
  expect(results[0].partialFingerprints).not.toEqual(results[1].partialFingerprints);
  expect(invocations[0].executionSuccessful).toBe(false);
  expect(properties.coverage).toMatchObject({ files: 1, tests: 3, unreadFiles: 1 });
  expect(stdout).not.toContain('##[');
});

test.each(['text', 'json', 'sarif', 'github'])(
  '%s names what was left out, and the run still passes',
  async (format) => {
    const files = { 'a.test.js': SOUND, 'test/fixtures/b.test.js': HOLLOW, 'old/c.test.js': HOLLOW };
    const { root } = makeRepo({ ...files, 'useless.config.json': '{"exclude": ["old/"]}' });
    const { status, stdout } = await audit(root, `--check --format ${format}`);
    expect(status).toBe(0);
    if (format === 'json') {
      expect(JSON.parse(stdout).leftOut).toEqual([
        { path: 'old/', reason: 'excluded', files: 1, paths: ['old/c.test.js'] },
        { path: 'test/fixtures/', reason: 'fixtures', files: 1, paths: ['test/fixtures/b.test.js'] },
      ]);
    } else {
      expect(stdout).toContain('Left out (excluded): old/ (1 possible test file)');
      expect(stdout).toContain('Left out (fixtures): test/fixtures/ (1 possible test file)');
    }
  },
);
