import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { afterEach, expect, test, vi } from 'vitest';
import { renderPage } from '../../../src/main/output/page.js';
import { tableOf } from '../../../src/main/output/table.js';

const table = tableOf(
  [
    { title: 'score', numeric: true, decimals: 1, cell: (row) => ({ text: row.score, tone: 'red' }) },
    { title: 'file', fit: 'wrap', cell: (row) => ({ code: row.file }) },
    { title: 'lines', numeric: true, fit: 'optional', cell: () => ({ text: 120 }) },
    { title: 'mocks', numeric: true, fit: 'optional', cell: () => ({ text: 0 }) },
    { title: 'reasons', fit: 'below', cell: (row) => ({ text: row.reasons }) },
  ],
  [
    { score: 64.8, file: 'packages/billing/invoice.test.ts', reasons: '100% weak assertions; 99 lines per test' },
    { score: 3, file: '請求書\x1b[2J.test.ts', reasons: '' },
  ],
);

function render(columns, env = { NO_COLOR: '1', TERM: 'xterm' }) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return renderPage({ heading: ['2 test files'], table, hints: ['A hint.'] }, { isTTY: true, columns });
}

afterEach(() => vi.unstubAllEnvs());

test('aligns by the width that text has on screen', async () => {
  expect((await render(80)).split('\n')).toEqual([
    '2 test files',
    '',
    'score  file                              lines  mocks',
    ' 64.8  packages/billing/invoice.test.ts    120      0',
    '       100% weak assertions; 99 lines per test',
    '  3.0  請求書\\u001b[2J.test.ts             120      0',
    '',
    'A hint.',
    '',
  ]);
});

test('gives up the last optional column before it breaks a path', async () => {
  expect(await render(50)).toContain(' 64.8  packages/billing/invoice.test.ts    120\n');
});

test('breaks a path at a slash, and reasons between two of them', async () => {
  expect((await render(32)).split('\n').slice(3, 7)).toEqual([
    ' 64.8  packages/billing/',
    '       invoice.test.ts',
    '       100% weak assertions;',
    '       99 lines per test',
  ]);
});

test.each([16, 21, 40, 47, 53])('fits %i columns and cuts nothing off', async (columns) => {
  const page = await render(columns);
  expect(page.split('\n').filter((line) => stringWidth(line) > columns)).toEqual([]);
  expect(page.replace(/\s/g, '')).toContain('packages/billing/invoice.test.ts');
});

test('colour changes nothing but the colour', async () => {
  const coloured = await render(80, { NO_COLOR: '', TERM: 'xterm' });
  expect(coloured).toContain('\x1b[31m64.8\x1b[39m');
  expect(stripVTControlCharacters(coloured)).toBe(await render(80));
});
