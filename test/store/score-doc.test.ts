import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { TERMS, WEIGHTS } from '../../src/store/index.js';

const PAGE = fileURLToPath(new URL('../../docs/reference/score.md', import.meta.url));
const GENERATED = /(<!-- Generated from .*? -->\n\n).*?(?=\n\n)/s;

function termsTable() {
  const rows = Object.entries(WEIGHTS).flatMap(([component, weight]) =>
    Object.entries(TERMS)
      .filter(([, term]) => term.component === component)
      .map(([name, { description, free, rate, most }], index) => [
        ...(index === 0 ? [`\`${component}\``, weight] : ['', '']),
        `\`${name}\``,
        free ? `${description}, beyond ${free}` : description,
        Number(rate.toPrecision(3)),
        most ?? '',
      ]),
  );
  return aligned(['Component', 'Weight', 'Term', 'Measure', 'Rate', 'At most'], rows);
}

/** Padded as the formatter pads it, with numbers to the right. */
function aligned(header, rows) {
  const columns = header.map((title, i) => {
    const cells = [title, ...rows.map((row) => String(row[i]))];
    const width = Math.max(...cells.map((cell) => cell.length));
    const isNumeric = typeof rows[0][i] === 'number' || rows[0][i] === '';
    const padded = cells.map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
    return padded.toSpliced(1, 0, (isNumeric ? ':' : '').padStart(width, '-'));
  });
  return columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`).join('\n');
}

test('the table of terms in docs/reference/score.md is current', async () => {
  const page = readFileSync(PAGE, 'utf8');
  expect(page).toMatch(GENERATED);
  await expect(page.replace(GENERATED, (_, marker) => marker + termsTable())).toMatchFileSnapshot(PAGE);
});

// terms.sql joins on the name, so a term that only one of the two has would silently never score.
test('terms.sql counts exactly the terms that have a record', () => {
  const sql = readFileSync(new URL('../../src/store/score/terms.sql', import.meta.url), 'utf8');
  const [list] = /unnest\(\[.*?\], recursive/s.exec(sql);
  expect([...list.matchAll(/'([\w-]+)'/g)].map(([, name]) => name).sort()).toEqual(Object.keys(TERMS).sort());
});
