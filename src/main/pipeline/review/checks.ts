/** Lists the assertions that a test runs, with those of its helpers written out in place of each call. */
import { memoize } from '../../../shared/collections.js';
import type { Assertion, Reference, Span } from '../../../shared/facts.js';
import { contains, type Range } from '../../../shared/ranges.js';
import { type ComparedCheck, EXACTNESS, type Precision } from '../../../shared/review.js';
import { type Checkout, shownPath } from '../../checkout/checkout.js';
import { textOrEmpty } from '../../checkout/text.js';
import { type Declared, isProduction, type Module } from '../link/module.js';
import { isHelper, isOfAnotherTest, within } from '../link/reach.js';
import { assertionNames, checkAt, displayName, holds, type IsAssertionName, writtenCheck } from '../oracles/checks.js';
import { precisionOf } from './precision.js';
import { callsOf, closingOf, codeOf, literalsIn, namesIn, tokensOf } from './tokens.js';

/** Helpers that call each other many times multiply their assertions. */
const MAX_CHECKS_OF_HELPER = 200;
const MAX_QUOTED = 160;

/** Narrower than the audit's names, which would rather take `checkout()` for an assertion than accuse a test. */
const ASSERTING_NAME = /^_?(?:[aA]ssert|[eE]xpect|[vV]erify|[sS]hould|[cC]heck)(?![a-z])/;
const isUsualName = assertionNames();

const UNKNOWN: Precision = {
  exactness: null,
  form: 'other',
  negated: false,
  expectsNothing: null,
  refusesNothing: null,
  parts: 1,
  wildcards: 0,
  absoluteTolerance: null,
  relativeTolerance: null,
};

/** One use of a name. */
interface Use {
  tokens: string[];
  text: string;
  line: number;
}

export class CheckLister {
  readonly #ofHelpers = new Map<Declared, ComparedCheck[]>();
  readonly #textOf = memoize((module: Module) => textOrEmpty(this.checkout, module.path));

  constructor(
    private readonly checkout: Checkout,
    private readonly isAssertionName: IsAssertionName,
  ) {}

  tokensIn(module: Module, { start, end }: Range): string[] {
    return tokensOf(this.#textOf(module).slice(start, end), module.facts.language);
  }

  /** `without` are the ranges inside `range` that belong to something else, such as subtests. */
  checksIn(module: Module, range: Span, without: Range[] = []): ComparedCheck[] {
    const isOwn = ({ start }: { start: number }) => !without.some((other) => holds(other, start));
    const assertions = within(module.facts.assertions, range).filter(
      (each) => isOwn(each) && (each.unlessResolved === undefined || module.resolve(each.unlessResolved).length === 0),
    );
    const references = new Map<number, Reference>();
    for (const reference of within(module.facts.references, range).filter(isOwn)) {
      if (!references.get(reference.target)?.called) references.set(reference.target, reference);
    }
    return [
      ...assertions.map((assertion) => this.#written(module, assertion)),
      ...[...references.values()].flatMap((reference) => this.#behind(module, reference, range, assertions)),
    ];
  }

  #written(module: Module, assertion: Assertion): ComparedCheck {
    const { language } = module.facts;
    const text = this.#textOf(module);
    // In C# the message and the tolerance are further links of the chain.
    const rest =
      language === 'csharp' ? /^\s*\.With(?:Message|ParameterName|in)\b[^;]*/.exec(text.slice(assertion.end)) : null;
    const code = text.slice(assertion.start, assertion.end) + (rest?.[0] ?? '');
    const tokens = tokensOf(code, language);
    const { flawDetail = null } = writtenCheck(module, assertion);
    const precision = precisionOf(assertion, tokens, language, text);
    const isImplicit = assertion.kind === 'implicit';
    return {
      ...precision,
      ...this.#described(module, { tokens, text: code, line: assertion.line }, assertion.endLine),
      exactness: flawDetail === null ? precision.exactness : EXACTNESS.dead,
      subject: assertion.observes?.subject ?? null,
      expected: assertion.observes?.expected ?? null,
      isComputed: assertion.expected?.literal !== true,
      isUncertain: isImplicit,
      flaw: flawDetail,
    };
  }

  #described(module: Module, { tokens, text, line }: Use, endLine = line) {
    return {
      code: codeOf(tokens),
      literals: literalsIn(tokens),
      names: namesIn(tokens),
      text: quoted(text),
      via: null,
      line,
      siteFile: shownPath(this.checkout, module.path),
      siteLine: line,
      siteEndLine: endLine,
    };
  }

  /** The checks that a name leads to: those of a helper, or one that is not understood if the name alone says that it asserts. */
  #behind(module: Module, reference: Reference, range: Span, assertions: Assertion[]): ComparedCheck[] {
    const target = module.facts.targets[reference.target];
    if (!target) return [];
    const found = module.resolve(reference.target);
    const helpers = found.filter(
      (declared) =>
        isHelper(declared) &&
        !(declared.module === module && contains(range, declared.definition)) &&
        !isOfAnotherTest(declared, module, range),
    );
    const name = displayName(target);
    const { flawDetail = null } = checkAt(module, reference, range);
    const inner = helpers.flatMap((helper) => this.#ofHelper(helper));
    if (inner.length > 0) {
      return this.#usesOf(module, name, reference, range).flatMap(({ tokens, text, line }) =>
        inner.map((check) => ({
          ...check,
          ...(flawDetail !== null && { exactness: EXACTNESS.dead, flaw: flawDetail }),
          code: codeOf([...tokens, check.code]),
          literals: [...new Set([...check.literals, ...literalsIn(tokens)])],
          names: [...new Set([...check.names, ...namesIn(tokens)])],
          isUncertain: check.isUncertain || helpers.length > 1,
          via: quoted(text),
          line,
        })),
      );
    }

    const isConfigured = this.isAssertionName(target, true) && !isUsualName(target, true);
    const isInAssertion = assertions.some((each) => each.kind !== 'implicit' && holds(each, reference.start));
    if (!reference.called || isInAssertion || !this.isAssertionName(target, false)) return [];
    const isSure = isConfigured || (ASSERTING_NAME.test(name) && found.length === 0);
    if (!isSure && found.length > 0 && !found.some(isProduction)) return [];
    return this.#usesOf(module, name, reference, range).map((use) => ({
      ...UNKNOWN,
      ...this.#described(module, use),
      subject: null,
      expected: null,
      isComputed: true,
      isUncertain: !isSure,
      flaw: null,
    }));
  }

  #ofHelper(declared: Declared): ComparedCheck[] {
    if (!this.#ofHelpers.has(declared)) {
      // Ends a recursion.
      this.#ofHelpers.set(declared, []);
      const { module, definition } = declared;
      const isContainer = definition.kind === 'class' || definition.kind === 'value';
      const methods = isContainer
        ? module.facts.definitions.filter((inner) => inner.kind === 'method' && contains(definition, inner))
        : [];
      // A throw in a helper is nearly always a guard of the set-up.
      const checks = this.checksIn(module, definition, methods).filter(
        ({ isUncertain, exactness }) => !isUncertain || exactness !== null || ASSERTING_NAME.test(definition.name),
      );
      this.#ofHelpers.set(declared, checks.slice(0, MAX_CHECKS_OF_HELPER));
    }
    return this.#ofHelpers.get(declared) as ComparedCheck[];
  }

  /** The facts name a function once however often it is called, so its calls are counted in the text. */
  #usesOf(module: Module, name: string, reference: Reference, range: Span): Use[] {
    const { language } = module.facts;
    const text = this.#textOf(module).slice(range.start, range.end);
    const lineAt = (offset: number) => range.line + text.slice(0, offset).split('\n').length - 1;
    const tokens = tokensOf(text, language);
    let from = reference.start - range.start;
    const calls = callsOf(tokens, name).map((open) => {
      const call = [name, ...tokens.slice(open, closingOf(tokens, open) + 1)];
      const at = Math.max(0, text.indexOf(name, from));
      from = at + name.length;
      return { tokens: call, text: spelled(call), line: lineAt(at) };
    });
    return calls.length > 0 ? calls : [{ tokens: [name], text: name, line: lineAt(reference.start - range.start) }];
  }
}

function spelled(tokens: string[]): string {
  return tokens
    .map((token, at) => (/^[,:]$|\w$/.test(tokens[at - 1] ?? '') && /^[\w"[{]/.test(token) ? ` ${token}` : token))
    .join('');
}

/** On one line. A long assertion loses its middle, since its matcher is at the end. */
function quoted(code: string): string {
  const characters = [...code.replace(/\s*\n\s*(?=\.)/g, '').replace(/\s+/g, ' ')];
  if (characters.length <= MAX_QUOTED) return characters.join('');
  return `${characters.slice(0, MAX_QUOTED - 60).join('')} … ${characters.slice(-60).join('')}`;
}
