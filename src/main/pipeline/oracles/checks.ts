/** Finds the assertions of a range of code, and the calls that are named like one. */
import type { Oracle } from '../../../shared/audit.js';
import type { Assertion, Flaw, Reference, Span, Target } from '../../../shared/facts.js';
import { type Range, touching } from '../../../shared/ranges.js';
import { escapePattern } from '../../../shared/title-pattern.js';
import { isProduction, type Module } from '../link/module.js';
import { within } from '../link/reach.js';

/** What every accent of a file that is not UTF-8 turns into, so that "é" and "è" look the same. */
const LOST_CHARACTER = '\uFFFD';

/** An oracle that is written in a range of code itself, with no helper followed. */
export interface Check extends Oracle {
  start: number;
  escapesCaller?: boolean;
}

/** Finds the assertions of a range of code, and the calls there that are named like one. */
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

/** The fields shared by every check that is a reference to a name. A reference has no line, and takes that of `around`. */
export function checkAt(module: Module, { start, target }: Reference, around: Span): Omit<Check, 'origin' | 'kind'> {
  const flaw = flawOver(module, start);
  const matcher = displayName(module.facts.targets[target] as Target);
  return { start, line: (flaw ?? around).line, matcher, weak: false, flawRule: flaw?.rule, flawDetail: flaw?.detail };
}

export function writtenCheck(module: Module, assertion: Assertion): Check {
  const { start, line, kind, matcher, weak, escapesCaller } = assertion;
  const selfComparison = assertion.selfComparison?.includes(LOST_CHARACTER) ? undefined : assertion.selfComparison;
  // The compiler enforces a type check wherever it stands.
  const flaw =
    kind === 'type' ? undefined : (assertion.flaw ?? pendingFlaw(module, assertion) ?? flawOver(module, start));
  const [flawRule, flawDetail] = [flaw?.rule, flaw?.detail];
  return { start, line, origin: 'own', kind, matcher, weak, selfComparison, flawRule, flawDetail, escapesCaller };
}

/** A promise is there whatever it comes to hold. */
function pendingFlaw(module: Module, { ifAsync }: Assertion): Assertion['flaw'] {
  const found = ifAsync ? module.resolve(ifAsync.target) : [];
  const isAsync = found.length > 0 && found.every(({ definition }) => definition.isAsync);
  return ifAsync && isAsync ? { rule: 'always-true', detail: ifAsync.detail } : undefined;
}

export function holds({ start, end }: Range, offset: number): boolean {
  return start <= offset && offset < end;
}

function flawOver({ facts, testsMocks }: Module, offset: number): Flaw | undefined {
  return touching(facts.flaws, { start: offset, end: offset }).find(
    (flaw) => flaw.disables === 'span' && holds(flaw, offset) && !(testsMocks && flaw.rule === 'mock-tests-itself'),
  );
}

function namesProduction(module: Module, target: number): boolean {
  const found = module.resolve(target);
  return found.length > 0 && found.every(isProduction);
}

/** Anywhere in a name, even `checkout`: a missed finding costs less than a false one. */
const ANYWHERE = /assert|refute|expect|check|verif|should/i;
/** Too common in production code to count there. */
const OUTSIDE_PRODUCTION = /validate|ensure|^(?:must|require|confirm)[A-Z_]|match\w*snapshot|snapshot_?test|^percy/i;
/** What assertion libraries call their functions, and other libraries their methods. */
const FUNCTION_ONLY =
  /^(?:ok|eq|ne|is|is_?not|in|(?:not_?)?(?:deep_?|strict_?)*equals?|same|throws|rejects|raises|fail|invariant)_?$|^(?:eq|ne|is)_/i;

/** Whether a call is taken for an assertion by its name alone. */
export type IsAssertionName = (target: Target, inProduction: boolean) => boolean;

/** `extras` are a project's own names, in which `*` stands for any text. */
export function assertionNames(extras: readonly string[] = []): IsAssertionName {
  const patterns = extras.map((name) => name.split('*').map(escapePattern).join('.*'));
  const extra = new RegExp(`^(?:${patterns.join('|')})$`);
  return (target, inProduction) =>
    namesOf(target).some(
      (name) =>
        ANYWHERE.test(name) ||
        extra.test(name) ||
        (!inProduction && (OUTSIDE_PRODUCTION.test(name) || (target.kind !== 'method' && FUNCTION_ONLY.test(name)))),
    );
}

export function displayName(target: Target): string {
  return namesOf(target).at(-1) ?? target.name;
}

function namesOf(target: Target): string[] {
  if (target.kind !== 'import') return [target.name].filter(Boolean);
  // A module that is called has no name but that of its file.
  const isWhole = target.name === 'default' || target.name === '*';
  const own = isWhole ? target.specifier.slice(target.specifier.lastIndexOf('/') + 1) : target.name;
  return [own, target.member ?? ''].filter(Boolean);
}
