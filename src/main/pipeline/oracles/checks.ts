import type { Oracle } from '../../../shared/audit.js';
import type { Assertion, Flaw, Reference, Span, Target } from '../../../shared/facts.js';
import { type Range, touching } from '../../../shared/ranges.js';
import { isProduction, type Module } from '../link/module.js';
import { within } from '../link/reach.js';
import { displayName, type IsAssertionName } from './names.js';

/** What every accent of a file that is not UTF-8 turns into, so that "é" and "è" look the same. */
const LOST_CHARACTER = '\uFFFD';

/** An oracle that stands in a stretch of code itself, with no helper followed. */
export interface Check extends Oracle {
  start: number;
  escapesCaller?: boolean;
}

/** Finds the assertions of a stretch of code, and the calls there that are named like one. */
export function checksIn(module: Module, range: Span, isAssertionName: IsAssertionName): Check[] {
  const { facts } = module;
  const assertions = within(facts.assertions, range).filter(
    ({ unlessResolved }) => unlessResolved === undefined || module.resolve(unlessResolved).length === 0,
  );
  const isNamedCheck = ({ start, target, called }: Reference): boolean =>
    called &&
    isAssertionName(facts.targets[target] as Target, namesProduction(module, target)) &&
    !assertions.some((assertion) => holds(assertion, start) && assertion.kind !== 'implicit');
  return [
    ...assertions.map((assertion) => writtenCheck(module, assertion)),
    ...within(facts.references, range)
      .filter(isNamedCheck)
      .map((reference): Check => ({ origin: 'name', kind: 'other', ...checkAt(module, reference, range) })),
  ];
}

/** What every oracle that is a use of a name has. A use has no line of its own, and takes that of the code `around` it. */
export function checkAt(module: Module, { start, target }: Reference, around: Span): Omit<Check, 'origin' | 'kind'> {
  const flaw = flawOver(module, start);
  const matcher = displayName(module.facts.targets[target] as Target);
  return { start, line: (flaw ?? around).line, matcher, weak: false, flawRule: flaw?.rule, flawDetail: flaw?.detail };
}

export function writtenCheck(module: Module, assertion: Assertion): Check {
  const { start, line, kind, matcher, weak, escapesCaller } = assertion;
  const selfComparison = assertion.selfComparison?.includes(LOST_CHARACTER) ? undefined : assertion.selfComparison;
  // The compiler enforces a type check wherever it stands.
  const flaw = kind === 'type' ? undefined : (assertion.flaw ?? flawOver(module, start));
  const [flawRule, flawDetail] = [flaw?.rule, flaw?.detail];
  return { start, line, origin: 'own', kind, matcher, weak, selfComparison, flawRule, flawDetail, escapesCaller };
}

export function holds({ start, end }: Range, offset: number): boolean {
  return start <= offset && offset < end;
}

function flawOver({ facts }: Module, offset: number): Flaw | undefined {
  return touching(facts.flaws, { start: offset, end: offset }).find(
    (flaw) => flaw.disables === 'span' && holds(flaw, offset),
  );
}

function namesProduction(module: Module, target: number): boolean {
  const found = module.resolve(target);
  return found.length > 0 && found.every(isProduction);
}
