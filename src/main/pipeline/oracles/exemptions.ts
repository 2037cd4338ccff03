import type { Exemption } from '../../../shared/facts.js';
import type { LinkedBlock } from '../link/test-sites.js';
import { holds } from './checks.js';

/** The reason of each exempted test. A comment is for the test that it stands above, or else the innermost that it is on or in. */
export function exemptedTests(tests: LinkedBlock[], exemptions: Exemption[]): Map<LinkedBlock, string> {
  const reasons = new Map<LinkedBlock, string>();
  for (const { start, line, above, reason } of exemptions) {
    const below = tests.find(({ block }) => above !== undefined && (block.start === above || block.line === line + 1));
    const test =
      below ?? tests.findLast(({ block }) => holds(block, start) || (block.line <= line && line <= block.endLine));
    if (test) reasons.set(test, reason);
  }
  return reasons;
}
