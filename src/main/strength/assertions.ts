import type { Assertion } from '../../worker/facts.js';
import type { Range } from '../../worker/tree.js';
import { writtenCheck } from '../audit/checks.js';
import type { Module } from '../link/module.js';
import { helpersOf, within } from '../link/reach.js';

/** The assertions of a stretch of code that can fail. */
export function liveAssertions(module: Module, range: Range): Assertion[] {
  return within(module.facts.assertions, range).filter((assertion) => !writtenCheck(module, assertion).flawRule);
}

/** Those of the helpers that it uses, in any file and at any depth. */
export function assertionsBehind(module: Module, range: Range): Assertion[] {
  return helpersOf(module, range).flatMap((helper) => liveAssertions(helper.module, helper.definition));
}
