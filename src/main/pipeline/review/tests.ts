/** Describes the tests of one side of a change, in the terms in which the store compares them. */
import { memoize } from '../../../shared/collections.js';
import { contains, overlaps } from '../../../shared/ranges.js';
import type { ComparedTest } from '../../../shared/review.js';
import { type Checkout, shownPath } from '../../checkout/checkout.js';
import { isTestSide } from '../../checkout/test-files.js';
import { languageOf } from '../../checkout/test-paths.js';
import { textOrEmpty } from '../../checkout/text.js';
import type { LinkedFile } from '../link/linked-file.js';
import { type Declared, isProduction } from '../link/module.js';
import { helpersOf, within } from '../link/reach.js';
import type { LinkedBlock } from '../link/test-sites.js';
import { assertionNames } from '../oracles/checks.js';
import { exemptedTests } from '../oracles/observe.js';
import { CheckLister } from './checks.js';
import { codeOf, wordsIn } from './tokens.js';

export interface Side {
  checkout: Checkout;
  assertionNames?: string[];
  /** Whether the other side of the change cannot tell what this file held. */
  isUnknown(path: string): boolean;
  lostSubjectOf?(file: LinkedFile, test: LinkedBlock): string | undefined;
}

export function describeTests(files: LinkedFile[], side: Side): ComparedTest[] {
  const lister = new CheckLister(side.checkout, assertionNames(side.assertionNames));
  const describeHelper = memoize(({ module, definition }: Declared) => {
    const tokens = lister.tokensIn(module, definition);
    return { code: codeOf(tokens), words: wordsIn(tokens) };
  });

  return files.flatMap((file) => {
    const { module, facts, tests, blocks } = file;
    const comments = new Map(
      facts.exemptions.flatMap((comment) => [...exemptedTests(tests, [comment]).keys()].map((test) => [test, comment])),
    );
    const teardowns = blocks
      .filter(({ kind }) => kind === 'teardown')
      .map(({ block, parent }) => ({ hook: block, suite: parent?.block, checks: lister.checksIn(module, block) }));

    return tests.map((test, index): ComparedTest => {
      const { block } = test;
      const tokens = lister.tokensIn(module, block);
      const titles = [`"${block.title}"`, block.title];
      const title = tokens.findIndex((token) => titles.includes(token));
      const body = title < 0 ? tokens : tokens.toSpliced(title, 1);
      const helpers = helpersOf(module, block)
        .filter((helper) => helper.module !== module || !overlaps(helper.definition, block))
        .map(describeHelper);
      const subtests = within(facts.blocks, block).filter(
        (inner) => inner !== block && tests.some((other) => other.block === inner),
      );
      // A teardown that the test registers itself is a part of its own text.
      const afterwards = teardowns
        .filter(({ hook, suite }) => (!suite || contains(suite, block)) && !contains(block, hook))
        .flatMap(({ checks }) => checks);
      const focus = focusOf(test);
      const words = wordsIn(body);
      return {
        file: shownPath(side.checkout, file.path),
        unit: index + 1,
        code: codeOf(body),
        deepCode: codeOf([...body, ...helpers.map(({ code }) => code).sort()]),
        words,
        deepWords: [...new Set([...words, ...helpers.flatMap((helper) => helper.words)])],
        focusKind: focus ? (focus === test ? 'test' : 'suite') : null,
        focusLine: focus?.block.line ?? null,
        isConditional: facts.gates.some((gate) => overlaps(gate, block)),
        reason: comments.get(test)?.reason ?? null,
        reasonLine: comments.get(test)?.line ?? null,
        lostSubject: side.lostSubjectOf?.(file, test) ?? null,
        isUnknown: side.isUnknown(file.path),
        checks: [...lister.checksIn(module, block, subtests), ...afterwards],
      };
    });
  });
}

function focusOf(test: LinkedBlock | undefined): LinkedBlock | undefined {
  return !test || test.block.focused ? test : focusOf(test.parent);
}

/** A name after a keyword that declares it, or the name of a method before its body. */
const DECLARATION =
  /\b(?:function\*?|class|def|func|struct|record|enum|interface)\s+([\w$]+)|([\w$]+)\s*(?:\([^()]*\)(?::[^{;=\n]+)?\s*(?:\{|=>)|=\s*(?:async\s+)?function\b)/g;
const WORD = /[\w$]+/g;

/** Finds the production code that a test used at the base, and that the change deletes. */
export function lostSubjects(before: Checkout, after: Checkout, changed: Set<string>): Side['lostSubjectOf'] {
  const sources = [...changed].filter((path) => languageOf(path) && !isTestSide(before, path));
  const textsIn = (checkout: Checkout) =>
    sources.filter((path) => checkout.files.has(path)).map((path) => textOrEmpty(checkout, path));
  const remaining = new Set(textsIn(after).flatMap((text) => text.match(WORD) ?? []));
  const declared = new Set(
    textsIn(before).flatMap((text) => [...text.matchAll(DECLARATION)].map(([, named, method]) => named ?? method)),
  );

  return ({ module, facts, source }, { block }) => {
    const isLost = (each: Declared) =>
      isProduction(each) && changed.has(each.module.path) && !remaining.has(each.definition.name);
    for (const { target } of within(facts.references, block)) {
      const found = module.resolve(target);
      const name = found.find(isLost)?.definition.name;
      if (name) return `\`${name}\``;
      const used = facts.targets[target];
      const unresolved =
        found.length > 0 ? undefined : used?.kind === 'import' ? (used.member ?? used.name) : used?.name;
      if (unresolved && declared.has(unresolved) && !remaining.has(unresolved)) return `\`${unresolved}\``;
    }
    const keptName = ({ definition }: Declared) => remaining.has(definition.name);
    const isMoved = within(facts.references, block).some(({ target }) =>
      module.resolve(target).filter(isProduction).some(keptName),
    );
    return source && !after.files.has(source.path) && !isMoved ? shownPath(before, source.path) : undefined;
  };
}
