/** What the first screen leads with: the tests that cannot fail, and the worst files, by name. */
import { groupBy } from '../../../shared/collections.js';
import { worstFirst } from '../../../shared/rows.js';
import { isFlagged } from '../data.js';
import { note } from './detail.js';
import { type Child, el, prose } from './dom.js';
import type { Filter } from './filters.js';
import { badgesOf, counted, decimal, findingBadge, number, pathOf, titleOf } from './format.js';
import { cannotFail, type Row, type Scope, type Test, type TestFile } from './report.js';
import { linkTo, narrowedTo, viewOf } from './state.js';

/** A test takes more lines than a file, so these fill the two cards about equally. */
const TESTS_SHOWN = 4;
const FILES_SHOWN = 7;

export function worstTests(scope: Scope): HTMLElement {
  const unable = scope.tests.filter(cannotFail);
  const [title, finding, tests] =
    unable.length > 0
      ? ['Tests that cannot fail', 'cannot-fail', unable]
      : ['Worst tests', 'flagged', scope.tests.filter(isFlagged)];
  const items = spreadOverFiles(tests)
    .slice(0, TESTS_SHOWN)
    .map((test) => testItem(test, scope));
  return card(title, items, tests.length, { level: 'tests', finding });
}

export function worstFiles(scope: Scope): HTMLElement {
  const files = scope.files.filter(isFlagged).sort(worstFirst);
  const items = files.slice(0, FILES_SHOWN).map((file) => fileItem(file, scope));
  return card('Worst files', items, files.length, { level: 'files', finding: 'flagged' });
}

/** Each file's worst test comes before any file's second, so that one bad file does not fill the list. */
function spreadOverFiles(tests: Test[]): Test[] {
  // This rule gates a test for one assertion, even among sound ones, which makes a poor lead.
  const onlyComparesItself = ({ audit }: Test) =>
    audit.every(({ rule, gates }) => !gates || rule === 'recomputed-expectation');
  const certainty = (test: Test) => (test.proved?.gates ? 2 : Number(!onlyComparesItself(test)));
  const order = (a: Test, b: Test) => certainty(b) - certainty(a) || worstFirst(a, b);
  return [...groupBy(tests.toSorted(order), ({ file }) => file.id).values()]
    .flatMap((ofFile) => ofFile.map((test, place) => ({ test, place })))
    .sort((a, b) => a.place - b.place || order(a.test, b.test))
    .map(({ test }) => test);
}

function card(title: string, items: HTMLElement[], count: number, filter: Partial<Filter>): HTMLElement {
  const all = count > 0 && linkTo(() => narrowedTo(filter), { class: 'link' }, `See all ${number(count)}`);
  const list = count > 0 ? el('ol', { 'aria-label': title }, items) : note('None is flagged.');
  return el('div.card.worst', null, el('header', null, el('h2', null, title), all), list);
}

function testItem(test: Test, scope: Scope): HTMLElement {
  const audited = test.audit.find(({ gates }) => gates)?.message;
  const proved = test.proved && test.proved.verdict !== 'unknown' && test.proof[0];
  const badges = badgesOf(test).slice(cannotFail(test) ? 1 : 0);
  return el(
    'li',
    null,
    heading(test, titleOf(test.title), badges),
    pathOf(test.file, scope, test.line),
    (audited || !test.proved?.gates) && note(audited ?? reasonOf(test)),
    proved && el('p.note.evidence', null, el('b', null, 'Proof'), ' · ', prose(proved)),
  );
}

function fileItem(file: TestFile, scope: Scope): HTMLElement {
  const unable = file.tests.filter(cannotFail).length;
  const tests = counted(file.tests.length, 'test');
  const reason = file.terms[0]?.reason ?? reasonOf(file);
  const size = unable > 0 ? `${number(unable)} of ${tests} cannot fail` : tests;
  return el(
    'li',
    null,
    heading(file, pathOf(file, scope), findingBadge(file.finding)),
    note(`Score ${decimal(file.score)} · ${size}${cannotFail(file) ? '' : ` · ${reason}`}`),
  );
}

function heading(row: Row, name: Child, badges: Child): HTMLElement {
  return el(
    'div.named',
    null,
    linkTo(() => viewOf(row), null, name),
    el('span.badges', null, badges),
  );
}

function reasonOf({ triggers, terms }: Row): string {
  return triggers[0] ?? terms[0]?.reason ?? '';
}
