/** The estimate of strength against the kills that were measured. */
import { note, sentences } from './detail.js';
import { type Child, el, section, svg } from './dom.js';
import { counted, number, percent, whole } from './format.js';
import { type Scope, sum, type Test } from './report.js';

const PLOT = { left: 52, top: 10, width: 430, height: 260 };
const TICKS = [0, 25, 50, 75, 100];
const QUARTERS = ['Weakest quarter', 'Second', 'Third', 'Strongest quarter'];

type Point = { strength: number; killRate: number };
type MeasuredTest = Test & Point;
type Quarter = Point & { name: string; size: number };

export function mutationSection({ report, repos, tests }: Scope): HTMLElement {
  const measured = tests
    .filter((test): test is MeasuredTest => test.isMeasured && test.strength !== null)
    .sort((a, b) => a.strength - b.strength);
  const totals = el(
    'div.totals',
    null,
    el('h3', null, 'What the mutants say'),
    sentences(repos.flatMap((repo) => repo.mutation ?? [])),
  );
  const enough = `${report.enoughMutants} or more mutants`;
  if (measured.length === 0) {
    return section('mutation', 'Mutation', `No test has known kills among ${enough}.`, el('div.card', null, totals));
  }
  const quarters = measured.length >= 2 * QUARTERS.length ? quartersOf(measured) : [];
  const chart = el(
    'div.card',
    null,
    el('h3', null, 'Strength against measured kills'),
    scatter(measured, quarters),
    note(
      `Each dot is one of the ${counted(measured.length, 'test')} that cover ${enough}. The line joins the means of the quarters.`,
    ),
  );
  const lead = 'Strength is an estimate from the source. Kills are measured: where the two disagree, trust the kills.';
  return section(
    'mutation',
    'Mutation',
    lead,
    el('div.pair', null, chart, el('div.card', null, totals, quarterTable(quarters))),
  );
}

function quartersOf(tests: MeasuredTest[]): Quarter[] {
  const edge = (index: number) => Math.round((tests.length * index) / QUARTERS.length);
  return QUARTERS.map((name, index) => {
    const members = tests.slice(edge(index), edge(index + 1));
    const mean = (field: keyof Point) => sum(members, (test) => test[field]) / members.length;
    return { name, size: members.length, strength: mean('strength'), killRate: mean('killRate') };
  });
}

function scatter(tests: MeasuredTest[], quarters: Quarter[]): Element {
  const x = (strength: number) => PLOT.left + (PLOT.width * strength) / 100;
  const y = (share: number) => PLOT.top + PLOT.height * (1 - share);
  const dot = (kind: string, radius: number, row: Point, label: string) =>
    svg(`circle.${kind}`, { cx: x(row.strength), cy: y(row.killRate), r: radius }, svg('title', null, label));
  const axes = TICKS.map((tick) => [
    svg('line.grid', { x1: x(0), x2: x(100), y1: y(tick / 100), y2: y(tick / 100) }),
    svg('text', { x: x(0) - 8, y: y(tick / 100) + 4, 'text-anchor': 'end' }, `${tick}%`),
    svg('text', { x: x(tick), y: y(0) + 18, 'text-anchor': 'middle' }, tick),
  ]);
  return svg(
    'svg.scatter',
    { viewBox: '0 0 500 310', role: 'img', 'aria-label': 'Strength against the share of covered mutants killed' },
    axes,
    svg('text', { x: x(50), y: y(0) + 36, 'text-anchor': 'middle' }, 'estimated strength'),
    svg(
      'text',
      { transform: `translate(10 ${y(0.5)}) rotate(-90)`, 'text-anchor': 'middle' },
      'covered mutants killed',
    ),
    tests.map((test) => dot('dot', 2.5, test, `${test.file.path}:${test.line} ${test.title}`)),
    svg('polyline', { points: quarters.map(({ strength, killRate }) => `${x(strength)},${y(killRate)}`).join(' ') }),
    quarters.map((quarter) => dot('mean', 4.5, quarter, quarter.name)),
  );
}

function quarterTable(quarters: Quarter[]): Child {
  const figures = (tag: 'th' | 'td', values: string[]) => values.map((value) => el(`${tag}.figure`, null, value));
  const head = el('tr', null, el('th', null, 'By strength'), figures('th', ['Tests', 'Strength', 'Killed']));
  const rows = quarters.map(({ name, size, strength, killRate }) =>
    el('tr', null, el('td', null, name), figures('td', [number(size), whole(strength), percent(killRate)])),
  );
  return rows.length > 0 && el('table.plain', null, el('thead', null, head), el('tbody', null, rows));
}
