import type { Assertion, Block, Flaw } from '../../../shared/facts.js';
import type { Site } from '../blocks.js';
import type { Check } from '../checks.js';
import { bodyOf } from '../syntax.js';
import { whyAlwaysTrue } from './always-true.js';
import { findUnusedQueries, whyIncomplete } from './incomplete.js';
import { flawAt, type Surroundings } from './surroundings.js';
import { findSwallowed } from './swallowed.js';
import { unawaitedFlaw } from './unawaited.js';
import { findUnreachable } from './unreachable.js';

export function flawOfCheck(check: Check, surroundings: Surroundings): Assertion['flaw'] {
  const incomplete = whyIncomplete(check, surroundings.script);
  if (incomplete) return { rule: 'incomplete-assertion', detail: incomplete };
  const alwaysTrue = whyAlwaysTrue(check, surroundings);
  return alwaysTrue ? { rule: 'always-true', detail: alwaysTrue } : undefined;
}

/** `blocks` are those of `sites`, in the same order. */
export function findFlaws(surroundings: Surroundings, sites: Site[], blocks: Block[]): Flaw[] {
  return [
    ...findUnusedQueries(surroundings.script),
    ...surroundings.checks.flatMap((check) => unawaitedFlaw(check, surroundings) ?? []),
    ...findUnreachable(surroundings),
    ...findSwallowed(surroundings),
    ...sites.flatMap((site, index) => neverRuns(site, blocks[index] as Block, surroundings) ?? []),
  ];
}

function neverRuns({ kind, body, imported }: Site, block: Block, { script }: Surroundings): Flaw | undefined {
  if (block.skipped || imported?.presumed === false || (kind !== 'test' && kind !== 'suite')) return undefined;
  if (block.cases === 0) return flawAt(block, 'never-runs', `the table of this ${kind} has 0 rows`, 'test', script);
  const statements = body && bodyOf(body);
  const isEmpty = kind === 'suite' && statements?.type === 'statement_block' && statements.children.length === 0;
  return isEmpty ? flawAt(block, 'never-runs', 'this suite has 0 tests', 'nothing', script) : undefined;
}
