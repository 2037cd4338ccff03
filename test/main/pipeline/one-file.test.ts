import { expect, test } from 'vitest';
import { entriesOf } from '../../../src/main/commands/explain/entries.js';
import { rankAndExplain } from '../../../src/main/explanation/explain-data.js';
import { examineRepo } from '../../../src/main/pipeline/examine.js';
import { withPool } from '../../../src/main/pipeline/pool.js';
import { makeRepo } from '../../support/repo.js';

const SET_UP = Array.from({ length: 9 }, (_, n) => `const part${n} = stock('part', ${n});\n`).join('');
const suite = (title, it = 'it') => `${SET_UP}${it}('${title}', () => {\n  expect(total('${title}')).toBe(1);\n});\n`;
const PYTHON = `${SET_UP.replaceAll('const ', '')}def test_total():\n    assert total() == 1\n`;

const FILES = {
  'test/plain.test.js': suite('plain'),
  'test/copy.test.js': suite('plain'),
  'test/near.test.js': `import { stock } from '../src/stock.js';\n// A note.\n${suite('near')}`,
  'test/wrapped.test.js': `import { check } from './wrapper.js';\n${suite('wrapped', 'check')}`,
  'test/wrapper.js': 'export const check = (title, body) => it(title, body);\n',
  'test/exports.test.js': `${suite('exports')}export function hasTotal(cart) {\n  expect(cart.total).toBe(2);\n}\n`,
  'test/imports.test.js': "import { hasTotal } from './exports.test.js';\nit('sums', () => hasTotal(fill()));\n",
  'test/broken.test.js': `${suite('broken')}const = ;\n`,
  'test/no-tests.test.js': SET_UP,
  'test/legacy.test.js': suite('legacy'),
  'test/test_total.py': PYTHON,
  'test/test_copy.py': PYTHON,
  'src/stock.js': 'export const stock = (name, n) => name + n;\n',
};

test.each(['.', 'test'])('each file is explained alone as it is in a whole scan of %s', async (folder) => {
  const options = { root: `${makeRepo(FILES).root}/${folder}`, patterns: [':!*legacy*'] };
  const whole = await rankAndExplain(options);
  expect(whole.rows.filter(({ duplicateOf }) => duplicateOf)).toHaveLength(4);
  expect(whole.rows.map(({ sharedHarnessFiles }) => sharedHarnessFiles)).toContain(6);
  for (const row of whole.rows) {
    const { rows, explainData } = await rankAndExplain({ ...options, onlyFile: row.file });
    expect(rows).toEqual([row]);
    expect(entriesOf(rows[0], undefined, explainData)).toEqual(entriesOf(row, undefined, whole.explainData));
  }
});

test('only the files that need linking are analysed in full', async () => {
  const analysed = [];
  await withPool({}, (extract) => {
    const noting = (task) => {
      if (!task.skim && task.file.endsWith('.js')) analysed.push(task.file);
      return extract(task);
    };
    return examineRepo(noting, { root: makeRepo(FILES).root, onlyFile: 'test/imports.test.js' });
  });
  const names = ['broken.test', 'exports.test', 'imports.test', 'no-tests.test', 'wrapped.test', 'wrapper'];
  expect(analysed.sort()).toEqual(names.map((name) => `test/${name}.js`));
});
