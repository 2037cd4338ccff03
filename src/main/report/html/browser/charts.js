/** The two charts of the summary. Each bar is a button that narrows the ranking to its rows. */
import { el, switcher } from './dom.js';
import { BAND_WIDTH, bandOf, hasFinding } from './filters.js';
import { swatch } from './marks.js';
import { LEVELS } from './ranking.js';
import { isFlagged } from './report.js';
import { counted, number } from './words.js';

/** The axis reaches at least this score, so that a healthy suite looks it. */
const SHORTEST_AXIS = 50;

export function distribution(scope, narrowTo) {
  const holder = el('div.plot');
  const draw = (level) => holder.replaceChildren(histogram(scope[level], level, narrowTo));
  draw('files');
  const key = el(
    'p.key',
    null,
    swatch('calm'),
    'clean',
    swatch('flagged'),
    'flagged',
    el('span', null, 'score, higher is worse →'),
  );
  const heading = el(
    'header',
    null,
    el('h3', null, 'Score distribution'),
    switcher('Count', LEVELS, 'files', draw).element,
  );
  return el('div.card', null, heading, holder, key);
}

function histogram(rows, level, narrowTo) {
  const last = rows.reduce((most, row) => Math.max(most, bandOf(row)), SHORTEST_AXIS - BAND_WIDTH);
  const bins = Array.from({ length: last / BAND_WIDTH + 1 }, (_, index) => ({
    band: index * BAND_WIDTH,
    all: 0,
    flagged: 0,
  }));
  for (const row of rows) {
    const bin = bins[bandOf(row) / BAND_WIDTH];
    bin.all++;
    if (isFlagged(row)) bin.flagged++;
  }
  const tallest = Math.max(...bins.map(({ all }) => all));
  const piece = (kind, count) =>
    count > 0 && el(`span.piece.${kind}`, { style: { height: `${(86 * count) / tallest}%` } });
  const columns = bins.map(({ band, all, flagged }) => {
    const label = `Score ${band} to ${band + BAND_WIDTH}: ${counted(all, level.slice(0, -1))}, ${number(flagged)} flagged`;
    return el(
      'button.bin',
      { 'aria-label': label, title: label, disabled: all === 0, onclick: () => narrowTo({ level, band }) },
      all > 0 && el('span.total', null, all.toLocaleString('en-US', { notation: 'compact' })),
      piece('flagged', flagged),
      piece('calm', all - flagged),
      band % 10 === 0 && el('span.tick', null, band),
    );
  });
  return el('div.histogram', null, columns);
}

export function findingCounts(scope, narrowTo) {
  const { guidance } = scope.report;
  const rows = Object.keys(guidance)
    .filter((finding) => finding !== 'clean')
    .map((finding) => ({
      finding,
      counts: LEVELS.map(([level]) => scope[level].filter((row) => hasFinding(row, finding)).length),
    }))
    .filter(({ counts }) => counts.some(Boolean));
  const cell = (finding, count, [level]) => {
    const attributes = {
      'aria-label': `${finding}: ${counted(count, level.slice(0, -1))}`,
      onclick: () => narrowTo({ level, finding }),
    };
    return el('td.figure', null, count > 0 ? el('button.link', attributes, number(count)) : el('span.quiet', null, 0));
  };
  const lines = rows.map(({ finding, counts }) =>
    el(
      'tr',
      { title: guidance[finding] },
      el('td', null, finding, el('small', null, guidance[finding].replace(/\. .*/, '.'))),
      counts.map((count, index) => cell(finding, count, LEVELS[index])),
    ),
  );
  const head = el(
    'tr',
    null,
    el('th', null, el('h3', null, 'Findings')),
    LEVELS.map(([, title]) => el('th.figure', null, title)),
  );
  const content =
    rows.length > 0
      ? el('table.plain', null, el('thead', null, head), el('tbody', null, lines))
      : [el('h3', null, 'Findings'), el('p.note', null, 'The ranking flags no file and no test.')];
  return el('div.card', null, content);
}
