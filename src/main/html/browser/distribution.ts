/** A histogram of scores. Each bar is a button that narrows the ranking to its rows. */

import { isFlagged } from '../data.js';
import { switcher } from './controls.js';
import { el } from './dom.js';
import { BAND_WIDTH, bandOf, LEVELS, type Level } from './filters.js';
import { counted, number, swatch } from './format.js';
import { type Row, type Scope, SHORTEST_SCALE } from './report.js';
import { choose, follow, goTo, narrowedTo, view } from './state.js';

export function distribution(scope: Scope): HTMLElement {
  const holder = el('div.plot');
  const draw = () => holder.replaceChildren(histogram(scope[view.chart], view.chart));
  follow(holder, ({ chart }) => chart, draw);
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
    switcher(
      'Count',
      LEVELS,
      ({ chart }) => chart,
      (chart) => choose({ section: 'summary', chart }),
    ),
  );
  return el('div.card', null, heading, holder, key);
}

function histogram(rows: Row[], level: Level): HTMLElement {
  const last = rows.reduce((most, row) => Math.max(most, bandOf(row)), SHORTEST_SCALE - BAND_WIDTH);
  const bins = Array.from({ length: last / BAND_WIDTH + 1 }, (_, index) => ({
    band: index * BAND_WIDTH,
    all: 0,
    flagged: 0,
  }));
  for (const row of rows) {
    const bin = bins[bandOf(row) / BAND_WIDTH];
    if (!bin) continue;
    bin.all++;
    if (isFlagged(row)) bin.flagged++;
  }
  const tallest = Math.max(...bins.map(({ all }) => all));
  const piece = (kind: string, count: number) =>
    count > 0 && el(`span.piece.${kind}`, { style: { height: `${(86 * count) / tallest}%` } });
  const columns = bins.map(({ band, all, flagged }) => {
    const label = `Score ${band} to ${band + BAND_WIDTH}: ${counted(all, level.slice(0, -1))}, ${number(flagged)} flagged`;
    return el(
      'button.bin',
      { 'aria-label': label, title: label, disabled: all === 0, onclick: () => goTo(narrowedTo({ level, band })) },
      all > 0 && el('span.total', null, all.toLocaleString('en-US', { notation: 'compact' })),
      piece('flagged', flagged),
      piece('calm', all - flagged),
      band % 10 === 0 && el('span.tick', null, band),
    );
  });
  return el('div.histogram', null, columns);
}
