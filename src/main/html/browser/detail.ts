/** Why a file or a test has its score: what `useless explain` prints, beside the source. */

import { isFlagged, type LineRange, type PageTerm } from '../data.js';
import { type Child, el, prose } from './dom.js';
import { auditMark, excerpt, type Mark } from './excerpt.js';
import { counted, decimal, findingBadge, ruleBadge, swatch, UNVALIDATED, whole } from './format.js';
import { isFile, type LinkedFinding, type Report, type Row, type Scope, type Test } from './report.js';

/** These terms are about a whole test or file, so marking their lines would mark everything. */
const WHOLE_ROW_TERMS = ['size', 'script-size', 'runtime', 'duplicate'];

export function explanation(row: Row, { report }: Scope): HTMLElement {
  const code = el('div.code');
  const located = row.terms.filter(({ lines }) => lines.length > 0);
  const pointed = located.filter(({ term }) => !WHOLE_ROW_TERMS.includes(term));
  const buttons = new Map(row.terms.map((term) => [term, termButton(term, () => choose(term))]));
  let chosen: PageTerm | null = null;

  function choose(term: PageTerm | null): void {
    // A test can show all its marks at once. A file has too many.
    chosen = term === chosen && !isFile(row) ? null : term;
    for (const [other, button] of buttons) button.ariaPressed = String(other === chosen);
    const marks = chosen ? marksOf(chosen) : [];
    if (isFile(row)) code.replaceChildren(excerpt(row, marks));
    else code.replaceChildren(excerpt(row.file, chosen ? marks : allMarks(row, pointed), [row.line, row.endLine]));
  }

  choose(isFile(row) ? (pointed[0] ?? located[0] ?? null) : null);
  const terms = el('div.terms', null, [...buttons.values()]);
  const facts = el('div.facts', null, fact(`Score ${decimal(row.score)}`, terms), findings(row, report));
  return el('div.explanation', null, facts, el('div.facts', null, code, el('div.beside', null, strengthAndKills(row))));
}

function findings(row: Row, { guidance }: Report): Child {
  return [
    isFlagged(row) &&
      fact(['Finding ', findingBadge(row.finding)], sentences(row.triggers), note(guidance[row.finding])),
    row.audit.length > 0 && fact('Audit', isFile(row) ? auditTally(row.audit) : row.audit.map(auditFinding)),
    isFile(row) && row.source !== null && fact('Source under test', el('p.path', null, row.source)),
  ];
}

function strengthAndKills({ strength, strengthCauses, isValidated, kills, proof }: Row): Child {
  const caveat = !isValidated && note(`${UNVALIDATED}.`);
  return [
    strength !== null && fact(`Strength ${whole(strength)}`, sentences(strengthCauses), caveat),
    proof.length > 0 && fact('Proof', sentences(proof)),
    kills.length > 0 && fact('Mutation', sentences([kills.join(' ')])),
  ];
}

/** A line takes the colour of its first mark. Module mocks outside the test are marked only when their term is chosen. */
function allMarks({ audit, line, endLine }: Test, terms: PageTerm[]): Mark[] {
  const isOwn = ({ label, range: [first] }: Mark) => label !== 'module-mocks' || (line <= first && first <= endLine);
  const audited = (gating: boolean) => audit.filter(({ gates }) => gates === gating).map(auditMark);
  return [...audited(true), ...terms.flatMap(marksOf).filter(isOwn), ...audited(false)];
}

function marksOf({ lines, component, term }: PageTerm): Mark[] {
  const shown = WHOLE_ROW_TERMS.includes(term) ? lines.map(([first]): LineRange => [first, first]) : lines;
  return shown.map((range) => ({ range, kind: component, label: term }));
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
