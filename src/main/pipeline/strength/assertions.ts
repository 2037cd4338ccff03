import type { Assertion } from '../../../shared/facts.js';
import type { Range } from '../../../shared/ranges.js';
import type { Module } from '../link/module.js';
import { helpersOf, within } from '../link/reach.js';
import { writtenCheck } from '../oracles/checks.js';

/** The assertions of a stretch of code that can fail. */
export function liveAssertions(module: Module, range: Range): Assertion[] {
  return within(module.facts.assertions, range).filter((assertion) => !writtenCheck(module, assertion).flawRule);
}

/** Those of the helpers that it uses, in any file and at any depth. */
export function assertionsBehind(module: Module, range: Range): Assertion[] {
  return helpersOf(module, range).flatMap((helper) => liveAssertions(helper.module, helper.definition));
}
