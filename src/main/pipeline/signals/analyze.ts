import { posix } from 'node:path';
import type { TestAudit } from '../../../shared/audit.js';
import type { Block, Facts } from '../../../shared/facts.js';
import type { Churn, Signals, Timing } from '../../../shared/signals.js';
import { extractFacts } from '../../../worker/extract.js';
import { languageOf } from '../../checkout/test-paths.js';
import { linkInheritance } from '../link/inheritance.js';
import type { Unparsed } from '../link/linked-file.js';
import { linkFile } from '../link/linked-file.js';
import { Module } from '../link/module.js';
import { helpersOf, within } from '../link/reach.js';
import { assertionNames } from '../oracles/checks.js';
import { Helpers } from '../oracles/helpers.js';
import { observeFile } from '../oracles/observe.js';
import { countSignals } from './count.js';

export interface AnalyzeInput {
  file: string;
  text: string;
  /** The path and text of the module under test. */
  source?: string | null;
  sourceText?: string | null;
  churn?: Churn | null;
  timing?: Timing | null;
  /** From `extractFacts`. Without them, JavaScript is parsed with Babel. */
  facts?: Facts | null;
  /** The project's own names for assertions, as in `useless.config.json`. */
  assertionNames?: string[];
}

/** One file's signals, from the arguments alone: helpers in other files are not followed, and files are not compared. */
export function analyzeTest(input: AnalyzeInput): Signals {
  const { file, text, source = null, sourceText, churn, timing, facts } = input;
  const test = new Module(file, facts ?? extractFacts(file, text, { ast: false }));
  const sibling = source === null || typeof sourceText !== 'string' ? undefined : moduleOf(source, sourceText);
  if (sibling instanceof Module) {
    for (const specifier of test.facts.imports) {
      if (stemOf(specifier) === stemOf(sibling.path)) test.imports.set(specifier, sibling);
    }
  }
  linkInheritance([test], [test]);
  const linked = linkFile(test, sibling);
  const audit = observeFile(linked, new Helpers(assertionNames(input.assertionNames)));
  const signals = countSignals(linked, { file, source, churn, timing, audit });
  // The audit's rules are SQL, so their input travels with each test until `score` runs them.
  const observed = linked.tests.map(({ block }, index) => {
    const own = audit.tests[index] as TestAudit;
    const mayAssertElsewhere = own.oracles.every(({ flawRule }) => flawRule) && usesUnseenHelper(test, block);
    return mayAssertElsewhere ? { ...own, unread: true } : own;
  });
  return { ...signals, units: signals.units?.map((unit, index) => ({ ...unit, audit: observed[index] })) };
}

/** The paths of a project's test support, as opposed to those of its production code and of packages. */
const SUPPORT = /^(?:[.~]|@\/|tests?\b).*?(?:helper|util|support|fixture|harness|shared|common|pages?\b|test)/i;

/** Whether a test uses test support from another file, which is not at hand and may assert. */
function usesUnseenHelper(module: Module, block: Block): boolean {
  const { references, targets } = module.facts;
  const own = helpersOf(module, block).filter((helper) => helper.module === module);
  return [block, ...own.map(({ definition }) => definition)]
    .flatMap((span) => within(references, span))
    .map(({ target }) => targets[target])
    .some((used) => used?.kind === 'import' && SUPPORT.test(used.specifier) && !module.imports.has(used.specifier));
}

function moduleOf(path: string, text: string): Module | Unparsed {
  if (!languageOf(path)) return { path, lines: text.trimEnd().split('\n').length };
  return new Module(path, extractFacts(path, text, { testSide: false, ast: false }));
}

function stemOf(path: string): string {
  return posix.basename(path.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/index$/, ''));
}
