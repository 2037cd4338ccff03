/** A histogram of scores. Each bar is a button that narrows the ranking to its rows. */
import { el, switcher } from './dom.js';
import { BAND_WIDTH, bandOf } from './filters.js';
import { swatch } from './format.js';
import { LEVELS } from './ranking.js';
import { isFlagged, SHORTEST_SCALE } from './report.js';
import { counted, number } from './format.js';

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
  const last = rows.reduce((most, row) => Math.max(most, bandOf(row)), SHORTEST_SCALE - BAND_WIDTH);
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
