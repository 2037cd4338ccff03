import type { Assertion, Flaw, FlawRule } from '../../../shared/facts.js';
import { contains, type Range, touching } from '../../../shared/ranges.js';
import type { Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import { PLAN } from '../implicit.js';
import type { RunnerTraits } from '../libraries.js';
import type { Known } from '../registrar.js';
import type { Script } from '../script.js';
import { wrapped } from '../syntax.js';

/** What the detectors of flaws know of a file. */
export interface Surroundings {
  script: Script;
  known: Known;
  runners: string[];
  traits: RunnerTraits;
  checks: Check[];
  implicit: Assertion[];
}

export function flawAt(range: Range, rule: FlawRule, detail: string, disables: Flaw['disables'], script: Script): Flaw {
  return { rule, detail, disables, ...script.source.span(range) };
}

/** Whether nothing takes an expression's value, though it may be awaited. */
export function isStatement(expression: Node): boolean {
  return wrapped(expression).parent?.type === 'expression_statement';
}

export function implicitIn(range: Range, { implicit }: Surroundings, matcher?: string): Assertion[] {
  return touching(implicit, range).filter(
    (each) => contains(range, each) && (matcher === undefined || each.matcher === matcher),
  );
}

export function checksIn(range: Range, { checks }: Surroundings): Check[] {
  return touching(checks, range).filter(({ node }) => contains(range, node));
}

/** Whether a test's assertions are counted, by itself or by a set-up hook of a suite around it. */
export function isPlanned(body: Node, surroundings: Surroundings): boolean {
  const hooks = touching(surroundings.known.setups, body).map((setup) => setup.body);
  return [body, ...hooks].some((range) => implicitIn(range, surroundings, PLAN).length > 0);
}

/** Whether the test fails when no assertion has run by its end. */
export function isCounted(body: Node, surroundings: Surroundings): boolean {
  return surroundings.traits.countsAssertions === true || isPlanned(body, surroundings);
}
