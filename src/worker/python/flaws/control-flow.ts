import type { Flaw } from '../../../shared/facts.js';
import type { Check } from '../checks.js';
import type { TestModule } from '../test-module.js';
import { Flow } from './flow.js';
import { suppressed, swallowed } from './swallowed.js';
import { afterJump, neverEntered, onlyOnError } from './unreachable.js';

/** At most one flaw for each block, `try` and `with`. */
export function findInControlFlow(module: TestModule, checks: Check[]): Flaw[] {
  const { script } = module;
  const flow = new Flow(module, checks);
  return [
    ...script.nodes('block').map((block) => afterJump(block, flow) ?? neverEntered(block, flow)),
    ...script.nodes('try_statement').map((node) => swallowed(node, flow) ?? onlyOnError(node, flow)),
    ...script.nodes('with_statement').map((node) => suppressed(node, flow)),
  ].filter((flaw) => flaw !== undefined);
}
