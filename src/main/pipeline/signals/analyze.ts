import { posix } from 'node:path';
import type { Facts } from '../../../shared/facts.js';
import type { Churn, Signals, Timing } from '../../../shared/signals.js';
import { extractFacts } from '../../../worker/extract.js';
import { languageOf } from '../../checkout/test-paths.js';
import { linkInheritance } from '../link/inheritance.js';
import type { Unparsed } from '../link/linked-file.js';
import { linkFile } from '../link/linked-file.js';
import { Module } from '../link/module.js';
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
}

/** One file's signals, from the arguments alone: helpers in other files are not followed, and files are not compared. */
export function analyzeTest({ file, text, source = null, sourceText, churn, timing, facts }: AnalyzeInput): Signals {
  const test = new Module(file, facts ?? extractFacts(file, text, { ast: false }));
  const sibling = source === null || typeof sourceText !== 'string' ? undefined : moduleOf(source, sourceText);
  if (sibling instanceof Module) {
    for (const specifier of test.facts.imports) {
      if (stemOf(specifier) === stemOf(sibling.path)) test.imports.set(specifier, sibling);
    }
  }
  linkInheritance([test], [test]);
  const linked = linkFile(test, sibling);
  const audit = observeFile(linked, new Helpers(assertionNames()));
  return countSignals(linked, { file, source, churn, timing, audit });
}

function moduleOf(path: string, text: string): Module | Unparsed {
  if (!languageOf(path)) return { path, lines: text.trimEnd().split('\n').length };
  return new Module(path, extractFacts(path, text, { testSide: false, ast: false }));
}

function stemOf(path: string): string {
  return posix.basename(path.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/index$/, ''));
}
