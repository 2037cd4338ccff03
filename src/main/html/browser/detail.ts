/** Why a file or a test has its score: what `useless explain` prints, beside the source. */
import { el, prose } from './dom.js';
import { auditMark, excerpt } from './excerpt.js';
import { findingBadge, ruleBadge, swatch } from './format.js';
import { isFile, isFlagged } from './report.js';
import { counted, decimal, whole } from './format.js';

/** These terms are about a whole test or file, so marking their lines would mark everything. */
const WHOLESALE = ['size', 'script-size', 'runtime', 'duplicate'];

export function explanation(row, { report }) {
  const code = el('div.code');
  const located = row.terms.filter(({ lines }) => lines.length > 0);
  const pointed = located.filter(({ term }) => !WHOLESALE.includes(term));
  const buttons = new Map(row.terms.map((term) => [term, termButton(term, () => choose(term))]));
  let chosen = null;

  function choose(term) {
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
  return el('div.explanation', null, facts, el('div.facts', null, code, el('div.beside', null, catching(row))));
}

function findings(row, { guidance }) {
  return [
    isFlagged(row) &&
      fact(['Finding ', findingBadge(row.finding)], sentences(row.triggers), note(guidance[row.finding])),
    row.audit.length > 0 && fact('Audit', isFile(row) ? auditTally(row.audit) : row.audit.map(auditFinding)),
    isFile(row) && row.source !== null && fact('Source under test', el('p.path', null, row.source)),
  ];
}

function catching({ strength, strengthCauses, isValidated, kills }) {
  const caveat = !isValidated && note('Unvalidated outside JavaScript and TypeScript.');
  return [
    strength !== null && fact(`Strength ${whole(strength)}`, sentences(strengthCauses), caveat),
    kills.length > 0 && fact('Mutation', sentences([kills.join(' ')])),
  ];
}

/** A line takes the colour of its first mark. The mocks of the rest of the file wait until they are asked for. */
function allMarks({ audit, line, endLine }, terms) {
  const isOwn = ({ label, stretch: [first] }) => label !== 'module-mocks' || (line <= first && first <= endLine);
  const audited = (gating) => audit.filter(({ gates }) => gates === gating).map(auditMark);
  return [...audited(true), ...terms.flatMap(marksOf).filter(isOwn), ...audited(false)];
}

function marksOf({ lines, component, term }) {
  const shown = WHOLESALE.includes(term) ? lines.map(([first]) => [first, first]) : lines;
  return shown.map((stretch) => ({ stretch, kind: component, label: term }));
}

function termButton({ component, points, reason }, onclick) {
  const title = `${component}: mark the lines behind this`;
  return el(
    'button.term',
    { onclick, title },
    swatch(component),
    el('b', null, decimal(points)),
    el('span', null, reason),
  );
}

export function fact(title, ...content) {
  return el('div.fact', null, el('h3', null, title), ...content);
}

export function note(text) {
  return el('p.note', null, prose(text));
}

export function sentences(texts) {
  return texts.filter(Boolean).map((text) => el('p.sentence', null, prose(text)));
}

function auditFinding(finding) {
  return [el('p', null, ruleBadge(finding), ' ', prose(finding.message)), note(finding.repair)];
}

function auditTally(findings) {
  const kinds = new Map();
  for (const finding of findings) {
    const kind = `${finding.rule} ${finding.gates}`;
    kinds.set(kind, { ...finding, count: (kinds.get(kind)?.count ?? 0) + 1 });
  }
  return [...kinds.values()].map((kind) =>
    el('p', null, ruleBadge(kind), ` ${counted(kind.count, 'finding')}${kind.gates ? '' : ', as advice'}`),
  );
}
