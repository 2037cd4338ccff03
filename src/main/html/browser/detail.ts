/** Why a file or a test has its score: what `useless explain` prints, beside the source. */

import { isFlagged, type LineRange, type PageTerm } from '../data.js';
import { type Child, el, prose } from './dom.js';
import { auditMark, excerpt, type Mark, scrollToMark } from './excerpt.js';
import { counted, decimal, findingBadge, ruleBadge, swatch, UNVALIDATED, whole } from './format.js';
import { isFile, type LinkedFinding, type Report, type Row, type Scope, type Test } from './report.js';
import { choose, follow, view } from './state.js';
import { without } from './view.js';

/** These terms are about a whole test or file, so marking their lines would mark everything. */
const WHOLE_ROW_TERMS = ['size', 'script-size', 'runtime', 'duplicate'];
/** These are about a whole test too, but the audit may know the line at fault. */
const AUDITED_TERMS = ['cannot-fail', 'checks-nothing'];

export function explanation(row: Row, { report }: Scope): HTMLElement {
  const code = el('div.code');
  const located = row.terms.filter(({ lines }) => lines.length > 0);
  const pointed = located.filter(({ term }) => !WHOLE_ROW_TERMS.includes(term));
  // A test can show all its marks at once. A file has too many.
  const first = isFile(row) ? (pointed[0] ?? located[0]) : undefined;
  const chosen = () => row.terms.find(({ term }) => term === view.term[row.id]) ?? first;
  const buttons = new Map(row.terms.map((term) => [term, termButton(term, () => chooseTerm(term))]));

  function chooseTerm(term: PageTerm): void {
    const isDefault = term === (isFile(row) ? first : chosen());
    const others = without(view.term, [row.id]);
    choose({ section: 'ranking', term: isDefault ? others : { ...others, [row.id]: term.term } });
    scrollToMark(code);
    code.scrollIntoView({ block: 'nearest' });
  }

  function draw(): void {
    const term = chosen();
    for (const [other, button] of buttons) button.ariaPressed = String(other === term);
    const marks = term ? marksOf(term, row) : [];
    const lines = isFile(row)
      ? excerpt(row, marks)
      : excerpt(row.file, term ? marks : allMarks(row, pointed), [row.line, row.endLine]);
    const unplaced = term && marks.length === 0 && note('These points come from no particular line.');
    const title = isFile(row) ? 'Lines of the test file' : 'Lines of the test';
    code.replaceChildren(term || !isFile(row) ? fact(title, unplaced, lines) : '');
  }

  follow(code, ({ term }) => term[row.id], draw);
  const score = fact(`Score ${decimal(row.score)}`, el('div.terms', null, [...buttons.values()]));
  const facts = el('div.facts', null, el('div.points', null, score), findings(row, report));
  return el('div.explanation', null, facts, el('div.facts', null, code, el('div.beside', null, measurements(row))));
}

function findings(row: Row, { guidance }: Report): Child {
  const outside = row.audit.filter(({ test }) => test === null);
  const inside = row.audit.filter(({ test }) => test !== null);
  // The audit's own message is a gated test's trigger, and its repair is the more exact advice.
  const isAudited = !isFile(row) && inside.some(({ gates }) => gates);
  return [
    isFlagged(row) &&
      !isAudited &&
      fact(['Finding ', findingBadge(row.finding)], sentences(row.triggers), note(guidance[row.finding])),
    inside.length > 0 && fact('Audit', isFile(row) ? auditTally(inside) : inside.map(auditFinding)),
    outside.length > 0 && fact('Audit, outside the tests', outside.map(auditFinding)),
  ];
}

function measurements(row: Row): Child {
  const { strength, strengthCauses, isValidated, kills, proof } = row;
  const caveat = !isValidated && note(`${UNVALIDATED}.`);
  return [
    proof.length > 0 && fact('Proof', sentences(proof)),
    strength !== null && fact(`Strength ${whole(strength)}`, sentences(strengthCauses), caveat),
    kills.length > 0 && fact('Mutation', sentences([kills.join(' ')])),
    isFile(row) && row.source !== null && fact('Source under test', el('p.path', null, row.source)),
  ];
}

/** A line takes the colour of its first mark. Module mocks outside the test are marked only when their term is chosen. */
function allMarks(test: Test, terms: PageTerm[]): Mark[] {
  const { audit, line, endLine } = test;
  const isOwn = ({ label, range: [first] }: Mark) => label !== 'module-mocks' || (line <= first && first <= endLine);
  const audited = (gating: boolean) => audit.filter(({ gates }) => gates === gating).map(auditMark);
  return [...audited(true), ...terms.flatMap((term) => marksOf(term, test)).filter(isOwn), ...audited(false)];
}

function marksOf({ lines, component, term }: PageTerm, { audit }: Row): Mark[] {
  return lines.flatMap(([first, last]) => {
    const isAudited = AUDITED_TERMS.includes(term);
    const faults = isAudited ? audit.filter(({ gates, line }) => gates && line === first) : [];
    if (faults.length > 0) return faults.map(auditMark);
    const range: LineRange = [first, isAudited || WHOLE_ROW_TERMS.includes(term) ? first : last];
    return [{ range, kind: component, label: term }];
  });
}

function termButton({ component, points, reason }: PageTerm, onclick: () => void): HTMLElement {
  const title = `${component}: mark the lines behind this`;
  return el(
    'button.term',
    { onclick, title },
    swatch(component),
    el('b', null, decimal(points)),
    el('span', null, reason),
  );
}

export function fact(title: Child, ...content: Child[]): HTMLElement {
  return el('div.fact', null, el('h3', null, title), ...content);
}

export function note(text: string): HTMLElement {
  return el('p.note', null, prose(text));
}

export function sentences(texts: string[]): Child {
  return texts.filter(Boolean).map((text) => el('p.sentence', null, prose(text)));
}

function auditFinding(finding: LinkedFinding): Child {
  return [el('p', null, ruleBadge(finding), ' ', prose(finding.message)), note(finding.repair)];
}

function auditTally(findings: LinkedFinding[]): Child {
  const kinds = new Map<string, LinkedFinding & { count: number }>();
  for (const finding of findings) {
    const kind = `${finding.rule} ${finding.gates}`;
    kinds.set(kind, { ...finding, count: (kinds.get(kind)?.count ?? 0) + 1 });
  }
  return [...kinds.values()].map((kind) =>
    el('p', null, ruleBadge(kind), ` ${counted(kind.count, 'finding')}${kind.gates ? '' : ', as advice'}`),
  );
}
