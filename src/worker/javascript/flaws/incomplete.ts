import type { Flaw } from '../../../shared/facts.js';
import type { Check } from '../checks.js';
import { isLocator } from '../implicit.js';
import type { Script } from '../script.js';
import { argumentsOf } from '../syntax.js';
import { flawAt, isStatement } from './surroundings.js';

/** Jest's matchers, and those of chai's that are methods. Any other word may be a plugin's getter. */
const MUST_BE_CALLED =
  /^(?:to[A-Z]\w*|eq|equals?|eql|throws?|include|contain|match|property|keys|lengthOf|above|below|within|closeTo|instanceOf|members|calledWith|calledOnceWith|rejectedWith)$/;

/** Why a chain that starts like an assertion applies no matcher. */
export function whyIncomplete(
  { node, style, matcher, called, meaning, subject }: Check,
  script: Script,
): string | undefined {
  if (called || meaning === 'type' || !isStatement(node)) return undefined;
  const shown = `\`${script.source.quote(node)}\``;
  if (matcher !== '')
    return MUST_BE_CALLED.test(matcher) ? `${shown} names \`${matcher}\` and never calls it` : undefined;
  const start = style === 'expect' ? subject?.parent?.parent : undefined;
  if (!start) return style === 'should' ? `${shown} has no matcher` : undefined;
  // A project's own `expect(condition)`, and unexpected's `expect(a, 'to be', b)`, check at once.
  const { from, specifier, module } = script.call(start).callee;
  const isOwn =
    from === 'local' || specifier.startsWith('.') || module === 'unexpected' || argumentsOf(start).length > 2;
  return isOwn ? undefined : `${shown} has no matcher`;
}

/** Queries that never throw, whose result is dropped. */
export function findUnusedQueries(script: Script): Flaw[] {
  return script.calls
    .filter((call) => isStatement(call.node) && (/^query(?:All)?By[A-Z]/.test(call.name) || isLocator(call, script)))
    .map(({ node }) => {
      const detail = `\`${script.source.quote(node)}\` does not throw when nothing matches, and its result is dropped`;
      return flawAt(node, 'incomplete-assertion', detail, 'nothing', script);
    });
}
