import type { Definition, Reference, Span } from '../../../shared/facts.js';
import { contains } from '../../../shared/ranges.js';
import type { Declared, Module } from '../link/module.js';
import { isHelper, isOfAnotherTest, within } from '../link/reach.js';
import type { IsAssertionName } from './checks.js';
import { type Check, checkAt, checksIn, holds } from './checks.js';

/** A definition without the methods inside it, which are reached by their names. */
interface Body {
  checks: Check[];
  uses: Declared[];
  methods: Declared[];
}

export interface Reached {
  /** One check for each reference that leads to an assertion. */
  checks: Check[];
  definitions: Set<Declared>;
}

/** Follows the names that tests use through test-side code, at any depth. One instance serves a whole repository. */
export class Helpers {
  readonly #bodies = new Map<Declared, Body>();

  constructor(readonly isAssertionName: IsAssertionName) {}

  reachedFrom(module: Module, range: Span): Reached {
    // A definition inside the range is already covered by the range.
    const isAtHand = (declared: Declared): boolean =>
      !(declared.module === module && contains(range, declared.definition)) &&
      !isOfAnotherTest(declared, module, range);
    const closure = (start: Declared[], withMethods?: (body: Body) => boolean): Set<Declared> => {
      const reached = new Set(start);
      for (const declared of reached) {
        const body = this.#bodyOf(declared);
        const next = withMethods?.(body) ? [...body.uses, ...body.methods] : body.uses;
        for (const each of next) if (isAtHand(each)) reached.add(each);
      }
      return reached;
    };

    const uses = within(module.facts.references, range)
      .map((reference) => ({ reference, found: helpersAt(module, reference).filter(isAtHand) }))
      .filter(({ found }) => found.length > 0);
    const named = closure(uses.flatMap(({ found }) => found));
    // An object none of whose methods the test names was handed to other code, which may call any of them.
    const isHandedOn = ({ methods }: Body): boolean => !methods.some((method) => named.has(method));

    const checks = uses.flatMap(({ reference, found }) => {
      const all = [...closure(found, isHandedOn)].flatMap((declared) => this.#bodyOf(declared).checks);
      const counted = runsIn(module, reference, found) ? all : all.filter(isWritten);
      return counted.length > 0 ? [summarise(checkAt(module, reference, range), counted)] : [];
    });
    return { checks, definitions: named };
  }

  #bodyOf(declared: Declared): Body {
    let body = this.#bodies.get(declared);
    if (!body) {
      const { module, definition } = declared;
      const methods = isContainer(definition) ? module.declared.filter((inner) => isMethodOf(definition, inner)) : [];
      const isOwn = ({ start }: { start: number }): boolean => !methods.some((inner) => holds(inner.definition, start));
      const references = within(module.facts.references, definition).filter(isOwn);
      body = {
        checks: checksIn(module, definition, this.isAssertionName).filter(isOwn),
        uses: [...new Set(references.flatMap((reference) => helpersAt(module, reference)))],
        methods,
      };
      this.#bodies.set(declared, body);
    }
    return body;
  }
}

export function isWritten({ kind, origin }: Check): boolean {
  return kind !== 'implicit' && origin !== 'name';
}

function helpersAt(module: Module, { target }: Reference): Declared[] {
  return module.resolve(target).filter(isHelper);
}

function isContainer({ kind }: Definition): boolean {
  return kind === 'class' || kind === 'value';
}

function isMethodOf(outer: Definition, { definition }: Declared): boolean {
  return definition.kind === 'method' && contains(outer, definition);
}

/** A shared value or a fixture was made before the test began, so that a throw in the making guards the set-up only. */
function runsIn(module: Module, { target, called }: Reference, found: Declared[]): boolean {
  const isFixture = module.facts.targets[target]?.kind === 'method';
  return called || (!isFixture && found.some(({ definition }) => definition.kind !== 'value'));
}

/** A call of a helper counts as the best check inside that helper. */
function summarise(use: Omit<Check, 'origin' | 'kind'>, behind: Check[]): Check {
  const live = behind.filter(({ flawRule }) => !flawRule);
  const deciding = live.length > 0 ? live : behind;
  const isOnMocks = deciding.every((check) => check.kind === 'call');
  const kind = isOnMocks ? 'call' : deciding.some(isWritten) ? 'other' : 'implicit';
  const dead = use.flawRule || live.length > 0 ? undefined : behind[0];
  const flaw = dead && { flawRule: dead.flawRule, flawDetail: `${dead.flawDetail}, behind \`${use.matcher}\`` };
  const escapes = use.flawRule === 'swallowed-failure' && live.some(({ escapesCaller }) => escapesCaller);
  return { origin: 'helper', kind, ...use, ...(escapes ? { flawRule: undefined, flawDetail: undefined } : flaw) };
}
