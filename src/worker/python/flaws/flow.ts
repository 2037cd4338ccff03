import { contains, type Range, touching } from '../../../shared/ranges.js';
import { find, type Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import type { Script } from '../script.js';
import type { TestModule } from '../test-module.js';

export const JUMP = /^(?:return|raise|continue|break)_statement$/;

/** A module with its checks, as the detectors of control flow ask about it. */
export class Flow {
  readonly script: Script;

  constructor(
    readonly module: TestModule,
    private readonly checks: Check[],
  ) {
    this.script = module.script;
  }

  checksIn(range: Range): Check[] {
    return touching(this.checks, range).filter(({ node }) => contains(range, node));
  }

  /** Whether it calls something that is named like an assertion. */
  callsHelper(body: Node): boolean {
    const isHelper = (node: Node): boolean => {
      if (node.type !== 'call' || this.script.called(node).startsWith('subprocess.')) return false;
      return /(?:^|_)(?:assert|check|verify)/.test(this.script.calleeOf(node).last);
    };
    return find(body, isHelper) !== undefined;
  }
}
