import { auditSection } from './audit.js';
import { dropdown } from './controls.js';
import { type Choice, el, isShown } from './dom.js';
import { mutationSection } from './mutation.js';
import { ranking } from './ranking.js';
import { loadReport, type Report, type Scope, scopeOf } from './report.js';
import { repositories } from './repositories.js';
import { choose, follow, linkTo, start, view } from './state.js';
import { summary } from './summary.js';
import type { Section } from './view.js';

function showReport(report: Report): void {
  const main = el('main');
  const links = el('nav', { 'aria-label': 'Sections' });
  const names = report.repos.map(({ name }): Choice => [name, name]);
  const chooser = dropdown(
    'Repository',
    [['', 'All repositories'], ...names],
    ({ repo }) => repo,
    (repo) => choose({ repo }),
  );
  const draw = () => {
    const sections = sectionsOf(scopeOf(report, view.repo));
    main.replaceChildren(...sections);
    links.replaceChildren(...sections.map(({ id }) => linkTo(() => ({ section: id as Section }), null, id)));
  };

  follow(main, ({ repo }) => repo, draw);
  document.title = `${report.title} · test report`;
  document.body.replaceChildren(
    el(
      'header.top',
      null,
      el('div', null, el('b.brand', null, 'useless'), links, report.isCorpus && chooser, themeButton()),
    ),
    main,
    el(
      'footer',
      null,
      `Made by useless ${report.version}. The score sets what a test costs to keep against what it can catch. `,
      'Strength is fitted to JavaScript and TypeScript, and is unvalidated in other languages (*).',
    ),
  );
}

function sectionsOf(scope: Scope): HTMLElement[] {
  if (scope.files.length === 0) return [summary(scope)];
  return [
    summary(scope),
    scope.isMany && repositories(scope),
    ranking(scope),
    auditSection(scope),
    scope.hasMutation && mutationSection(scope),
  ].filter(isShown);
}

/** The page follows the system's theme until this is pressed. */
function themeButton(): HTMLElement {
  const { dataset } = document.documentElement;
  const onclick = () => {
    const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    dataset.theme = isDark ? 'light' : 'dark';
  };
  const label = 'Switch between light and dark';
  return el('button.theme', { onclick, 'aria-label': label, title: label }, el('span'));
}

function focusSearch(event: KeyboardEvent): void {
  if (event.key !== '/' || (event.target as Element).matches('input, select')) return;
  event.preventDefault();
  document.getElementById('search')?.focus();
}

/** A new width changes the height of all that lies above, which would carry an open row off the screen. */
function keepOpenRowInView(): void {
  let width = innerWidth;
  let shown: Element | undefined;
  const notePlace = () => {
    if (innerWidth !== width) return;
    shown = [...document.querySelectorAll('tr.opened')].findLast((row) => {
      const { top, bottom } = row.getBoundingClientRect();
      return top < innerHeight && bottom > 0;
    });
  };
  notePlace();
  for (const event of ['scroll', 'click']) addEventListener(event, notePlace);
  addEventListener('resize', () => {
    if (innerWidth !== width) shown?.previousElementSibling?.scrollIntoView();
    width = innerWidth;
  });
}

const report = await loadReport();
start(report, () => showReport(report));
document.addEventListener('keydown', focusSearch);
keepOpenRowInView();
