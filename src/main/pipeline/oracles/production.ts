/** Decides whether anything of the repository can decide a test's outcome. What cannot be resolved, can. */
import { posix } from 'node:path';
import type { LocatedFlaw } from '../../../shared/audit.js';
import { memoize } from '../../../shared/collections.js';
import { type Reach, type Subject, type TestReach, WRITERS } from '../../../shared/facts.js';
import type { Checkout } from '../../checkout/checkout.js';
import { isInTestFolder } from '../../checkout/test-paths.js';
import type { LinkedFile } from '../link/linked-file.js';
import { type Declared, isProduction, type Module } from '../link/module.js';
import { within } from '../link/reach.js';
import type { LinkedBlock } from '../link/test-sites.js';
import { Repository } from './repository.js';

/** What a test, or its set-up, uses in other files, all of which is test code. */
interface Followed {
  helpers: Declared[];
  /** Who else can change the state that it reads. */
  writers: ReadonlySet<Reach['changedBy']>;
}

export interface Isolation {
  flaw: LocatedFlaw;
  /** False when only the set-up runs production code. */
  isTotal: boolean;
}

export class ProductionReach {
  readonly #repository: Repository;

  constructor(checkout: Checkout) {
    this.#repository = new Repository(checkout);
  }

  /** The tests of a file that depend on nothing of the repository, with the finding for each. */
  isolatedTests(file: LinkedFile): Map<LinkedBlock, Isolation> {
    const { module, tests } = file;
    const isolated = new Map<LinkedBlock, { reach: TestReach; helpers: Declared[]; isTotal: boolean }>();
    // A test that other classes inherit runs with their members and hooks.
    const isInherited = module.hosts.length + module.relatives.size > 0;
    const isInSource = module.facts.definitions.some(({ production }) => production !== undefined);
    for (const test of isInherited || isInSource ? [] : tests) {
      const { reach } = test.block;
      const followed = reach && this.#follow(module, reach);
      if (!reach || !followed || !this.#isUnaffected(file, test, reach, followed)) continue;
      const isTotal = reach.setup !== undefined && this.#follow(module, reach.setup) !== undefined;
      if (isTotal || followed.writers.size === 0) isolated.set(test, { reach, helpers: followed.helpers, isTotal });
    }
    if (isolated.size === 0 || this.#repository.testsItsOwnTools(module)) return new Map();

    const usedByOthers = new Set(
      tests
        .filter((test) => !isolated.has(test))
        .flatMap(({ block }) => within(module.facts.references, block))
        .flatMap(({ target }) => module.facts.targets[target] ?? [])
        .flatMap(({ kind, name }) => (kind === 'local' ? name : [])),
    );
    return new Map(
      [...isolated].flatMap(([test, { reach, helpers, isTotal }]) => {
        const flaw = this.#flawOf(file, test, reach, helpers, isTotal, usedByOthers);
        return flaw ? [[test, { flaw, isTotal }]] : [];
      }),
    );
  }

  /** Undefined as soon as a name leads to production code, or nowhere. */
  #follow(module: Module, start: Reach): Followed | undefined {
    const helpers = new Set<Declared>();
    const pending: [Module, Reach][] = [[module, start]];
    const writers = new Set<Reach['changedBy']>();
    for (const [home, reach] of pending) {
      for (const writer of WRITERS.slice(0, WRITERS.indexOf(reach.changedBy as 'hooks') + 1)) writers.add(writer);
      if (reach.libraries.some((specifier) => this.#repository.provides(home, specifier))) return undefined;
      if (!reach.automocked.every((target) => this.#repository.isAutomockedFunction(home, target))) return undefined;
      for (const target of reach.imports) {
        const found = home.resolve(target);
        if (found.length === 0) return undefined;
        for (const declared of found.filter((each) => !helpers.has(each))) {
          const next = declared.definition.reach;
          // Outside a test folder, what looks like support may be a library for testing that the repository ships.
          if (!next || isProduction(declared) || !isInTestFolder(declared.module.path)) return undefined;
          helpers.add(declared);
          pending.push([declared.module, next]);
        }
      }
    }
    return { helpers: [...helpers], writers };
  }

  /** Whether the test is clear of what other modules do as they are loaded. */
  #isUnaffected({ module }: LinkedFile, { block }: LinkedBlock, reach: TestReach, { writers }: Followed): boolean {
    const { runsOnLoad, loadsProduction, sharedHooksRunProduction, patches } = this.#loadingOf(module);
    if (runsOnLoad || (writers.has('imports') && loadsProduction)) return false;
    // A setup file's effect on the clock is among its patches. A fixture's effect on a folder or a list cannot be told.
    const hooksMatter = writers.has(module.facts.language === 'javascript' ? 'setup-files' : 'hooks');
    if (hooksMatter && sharedHooksRunProduction) return false;
    const kind = reach.checks[0]?.kind;
    // In C# and Swift, production code can overload a standard method or an operator.
    const mayBeOverloaded = !/^(?:javascript|python)$/.test(module.facts.language);
    if (mayBeOverloaded && (kind === 'runtime' || kind === 'logic')) return false;
    if (patches === 'anything')
      return writers.size === 0 && kind !== 'runtime' && kind !== 'library' && kind !== 'logic';
    return !patches?.test(this.#repository.textOf(module.path).slice(block.start, block.end));
  }

  readonly #loadingOf = memoize((module: Module) => {
    const helpers = module.support.slice(1);
    return {
      runsOnLoad: helpers.some((each) => !each.facts.loading || !this.#follow(each, each.facts.loading)),
      loadsProduction: module.support.some((each) => this.#repository.loadsProduction(each)),
      sharedHooksRunProduction: (module.companions?.modules ?? []).some(
        (each) => !each.facts.hooks || !this.#follow(each, each.facts.hooks),
      ),
      patches: this.#repository.patchedFor(module),
    };
  });

  #flawOf(
    { module, path }: LinkedFile,
    { block, fullName }: LinkedBlock,
    { checks, types }: TestReach,
    helpers: Declared[],
    isTotal: boolean,
    usedByOthers: Set<string>,
  ): LocatedFlaw | undefined {
    const shared = helpers
      .filter(({ definition }) => definition.kind === 'function' || definition.kind === 'class')
      .map(({ module, definition: { kind, name, line } }) => ({ kind, name, line, file: module.path }) as Subject);
    const isLocal = (subject: Subject): boolean => subject.kind === 'function' || subject.kind === 'class';
    const candidates = [...checks.filter(isLocal), ...shared];
    const copy = candidates.find(({ name }) => this.#repository.namesakeOf(module, name));
    const subject = copy ?? (checks[0] as Subject);
    const namesake = copy && this.#repository.namesakeOf(module, copy.name);

    const about = `${fullName} ${posix.basename(path)}`.toLowerCase().replace(/[^a-z\d]/g, '');
    const isNamed = (name: string) => name.length > 3 && about.includes(name.toLowerCase().replace(/[^a-z\d]/g, ''));
    const isHelperNamed = ({ module, definition }: Declared) =>
      isNamed(definition.name) || isNamed(posix.parse(module.path).name);
    // A shared helper that a test is named after is its subject, on purpose.
    if (!copy && helpers.some(isHelperNamed)) return undefined;

    const found = { line: block.line, fatal: false };
    const what = `it checks ${this.#describe(subject, module)}`;
    const original = namesake ? `; the production ${subject.kind} of that name is in ${namesake}` : '';
    if (!isTotal) {
      return { ...found, rule: 'only-setup-runs', detail: `${what}, and nothing that its set-up runs${original}` };
    }
    const rule = subject.kind === 'mock' ? 'mock-tests-itself' : 'no-production-code';
    const detail = `${what}, and runs no production code${original}`;
    const isTyped = types.some((specifier) => !this.#repository.isDependency(module, specifier));
    if (isTyped) return { ...found, rule: 'no-production-code', detail: `${detail}; only a type check could fail it` };
    if (!copy && isLocal(subject) && usedByOthers.has(subject.name)) {
      return {
        ...found,
        rule,
        detail: `${detail}; other tests rely on \`${subject.name}\`, so this may be its own test`,
      };
    }
    return { ...found, rule, detail, fatal: true };
  }

  #describe({ kind, name, line, file }: Subject, module: Module): string {
    const place = file && file !== module.path ? this.#repository.shown(file) : 'this file';
    if (kind === 'function' || kind === 'class') return `\`${name}\`, a ${kind} on line ${line} of ${place}`;
    if (kind === 'mock') return `what its own mock \`${name}\` gives back or records`;
    if (kind === 'library') return `the library \`${name}\``;
    if (kind === 'runtime') return `the runtime's \`${name}\``;
    return kind === 'logic' ? 'logic that is written in the test itself' : 'values that it wrote itself';
  }
}
