import { auditSection } from './audit.js';
import { type Choice, dropdown, el, goTo, isShown } from './dom.js';
import { mutationSection } from './mutation.js';
import { ranking } from './ranking.js';
import { loadReport, type Report, type Scope, scopeOf } from './report.js';
import { repositories } from './repositories.js';
import { summary } from './summary.js';

function showReport(report: Report): void {
  const main = el('main');
  const links = el('nav', { 'aria-label': 'Sections' });
  const names = report.repos.map(({ name }): Choice => [name, name]);
  const chooser = dropdown('Repository', [['', 'All repositories'], ...names], draw);

  function draw(name: string): void {
    const sections = sectionsOf(scopeOf(report, name), choose);
    main.replaceChildren(...sections);
    links.replaceChildren(...sections.map(({ id }) => el('a', { href: `#${id}` }, id)));
  }

  function choose(name: string): void {
    chooser.value = name;
    draw(name);
    goTo('summary');
  }

  draw('');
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

function sectionsOf(scope: Scope, choose: (name: string) => void): HTMLElement[] {
  if (scope.files.length === 0) return [summary(scope, () => {})];
  const ranked = ranking(scope);
  return [
    summary(scope, ranked.narrowTo),
    scope.isMany && repositories(scope, choose),
    ranked.element,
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

showReport(await loadReport());
document.addEventListener('keydown', focusSearch);
