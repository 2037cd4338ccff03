import type { Assertion, Flaw } from '../../shared/facts.js';
import { flawAt, quoted } from '../flaws/flaw.js';
import type { Node } from '../parse/tree.js';
import { whyAlwaysTrue } from './always-true.js';
import type { Runner } from './attributes.js';
import type { Check } from './checks.js';
import type { Site } from './sites.js';
import { declaredName } from './syntax.js';
import type { Unit } from './unit.js';

/** Why one assertion cannot fail, if it cannot. */
export function flawOf(check: Check, unit: Unit, runner: Runner | null): Assertion['flaw'] {
  const written = quoted(check.node, unit);
  if (check.incomplete) {
    return { rule: 'incomplete-assertion', detail: `${written} ${check.call ? 'names no call' : 'has no matcher'}` };
  }
  if (returnsTask(check, unit, runner) && isDropped(check.node, unit)) {
    return { rule: 'unawaited-assertion', detail: `${written} returns a task that is never awaited` };
  }
  const detail = whyAlwaysTrue(check, unit);
  return detail ? { rule: 'always-true', detail } : undefined;
}

function returnsTask({ matcher }: Check, unit: Unit, runner: Runner | null): boolean {
  if (/^Should.*(?:Throw|ThrowExactly|CompleteWithin)Async$|^Assert\.ThatAsync$/.test(matcher)) return true;
  if (/^(?:Verifier\.)?Verify(?:Json|Xml|File)?$/.test(matcher)) return unit.uses(/^Verify[A-Z]/);
  // NUnit's `ThrowsAsync` waits by itself.
  return /^Assert\.Throws\w*Async$/.test(matcher) && (runner === 'xunit' || runner === 'mstest');
}

/** Whether nothing waits for, keeps or returns the value of a call. */
function isDropped(call: Node, unit: Unit): boolean {
  const after = unit.stepsAfter(call);
  if (after.some(({ name }) => !/^(?:With[A-Z]\w*|Where|ConfigureAwait|Use\w+|Scrub\w+)$/.test(name))) return false;
  const chain = after.at(-1)?.node ?? call;
  // The grammar can bind an `await` to the first link alone.
  if (/^await\b/.test(unit.text(chain))) return false;
  const { parent } = chain;
  if (parent?.type === 'arrow_expression_clause') return unit.resultTypeOf(parent.parent as Node) === 'void';
  return parent?.type === 'expression_statement';
}

/** Mistakes that weaken a test and leave it able to fail. */
export function findSlips(sites: Site[], checks: Check[], unit: Unit): Flaw[] {
  const asyncVoids = sites
    .filter(({ method }) => unit.has(method, /^async$/) && unit.resultTypeOf(method) === 'void')
    .map(({ method }): Flaw => {
      const detail = `\`${unit.nameOf(method)}\` is \`async void\`, which not every runner waits for`;
      return flawAt(declaredName(method) ?? method, 'unawaited-assertion', 'nothing', detail, unit);
    });
  const misbound = checks
    .filter(({ steps }) => /\.Not\.(?:Null\.Or\.(?:Empty|WhiteSpace)|Empty\.Or\.Null)$/.test(namesOf(steps)))
    .map(({ node }): Flaw => {
      const detail = `\`Not\` binds tighter than \`Or\`, so ${quoted(node, unit)} lets an empty value pass`;
      return flawAt(node, 'always-true', 'nothing', detail, unit);
    });
  return [...asyncVoids, ...misbound];
}

function namesOf(steps: Check['steps']): string {
  return steps.map(({ name }) => name).join('.');
}
