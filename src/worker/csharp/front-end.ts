import type { ExtractOptions, Facts, FrontEnd } from '../../shared/facts.js';
import { findExemptions } from '../analysis/exemptions.js';
import { hashLines } from '../analysis/line-hashes.js';
import { SymbolTable } from '../analysis/symbol-table.js';
import { inOrder, noTestFacts, type TestFacts } from '../analysis/test-facts.js';
import { type Node, Source } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { runnerByAttributes, runnersOf } from './attributes.js';
import { blocksOf } from './blocks.js';
import { type Check, findChecks, isOnAssert } from './checks.js';
import { findDeadCode } from './dead-code.js';
import { Definitions } from './definitions.js';
import { findEffects } from './effects.js';
import { findSlips, flawOf } from './flaws.js';
import { findGates, isSkip } from './gates.js';
import { findImplicit } from './implicit.js';
import { describedCalls, findMocks } from './mocks.js';
import { loadCSharp, type Parsed, parseCSharp } from './parse.js';
import { recordUses } from './references.js';
import { Registration } from './registration.js';
import { findSites, isCertain } from './sites.js';
import { describeClasses } from './test-classes.js';
import { Unit } from './unit.js';
import { findUnrecognised } from './unrecognised.js';

const TEST_LIBRARY =
  /^(?:Xunit|NUnit|TUnit|Microsoft\.VisualStudio\.TestTools|Moq|NSubstitute|FakeItEasy|(?:Fluent|Awesome)Assertions|Shouldly|Bunit|Machine\.Specifications|NSpec|Fixie|Verify(?:Tests|Xunit|NUnit|MSTest))\b/;

export const csharp: FrontEnd = { extensions: ['cs'], prepare: loadCSharp, extract };

function extract(_file: string, text: string, options: ExtractOptions): Facts {
  const parsed = parseCSharp(text);
  const source = new Source(text);
  const unit = new Unit(parsed.root, source);
  const symbols = new SymbolTable();
  const testSide = options.testSide || unit.uses(TEST_LIBRARY) || findChecks(unit).some(isTelling);
  return {
    language: 'csharp',
    lines: source.lines,
    testSide,
    syntaxErrors: parsed.errors.map((error) => source.span(error)),
    // A `using` opens a namespace and loads no file.
    imports: [],
    exports: [],
    ...(testSide ? testFactsOf(parsed, unit, symbols, options) : noTestFacts()),
    definitions: symbols.definitions,
    targets: symbols.targets,
    titleSeparator: '.',
  };
}

/** A helper can lack a `using`, since its project imports the library for it. */
function isTelling({ matcher, steps }: Check): boolean {
  return /^(?:Assert|Should\(\))\./.test(matcher) && steps.at(-1)?.receiver !== undefined;
}

function testFactsOf(
  { comments, directives }: Parsed,
  unit: Unit,
  symbols: SymbolTable,
  { settings }: ExtractOptions,
): TestFacts & Pick<Facts, 'unrecognised' | 'classes'> {
  const runners = runnersOf(unit, settings?.runners?.[0]);
  const runner = runners[0] ?? runnerByAttributes(unit);
  const checks = findChecks(unit);
  const registration = new Registration(
    unit,
    runners,
    checks.map(({ node }) => node),
  );
  const sites = findSites(unit, registration, runners);
  const certain = sites.filter(isCertain);
  const tests = new Set(certain.map(({ method }) => method));
  const gates = findGates(unit, sites);
  const blocks = inOrder(blocksOf(sites, unit, symbols));

  const written = checks.map((check) => ({ ...assertionOf(check, unit), flaw: flawOf(check, unit, runner) }));
  const assertions = inOrder([...written, ...findImplicit(unit, sites, written)]);
  const deadCode = findDeadCode({ unit, tests, assertions, directives, runner });
  const flaws = inOrder([...deadCode, ...findSlips(certain, checks, unit)]);

  const definitions = new Definitions(unit, symbols, tests);
  recordUses(definitions, libraryNames(unit, checks));
  const classes = describeClasses(definitions, blocks);
  const ignored = [...comments, ...directives, ...unit.nodes('using_directive', 'file_scoped_namespace_declaration')];
  return {
    references: symbols.references({ blocks, flaws, assertions }),
    blocks,
    classes,
    assertions,
    mocks: inOrder(findMocks(unit)),
    effects: inOrder(findEffects(unit)),
    gates: inOrder(gates),
    flaws,
    exemptions: findExemptions(comments, unit.source),
    unrecognised: findUnrecognised(unit, tests, registration, runner),
    runner,
    lineHashes: hashLines(unit.source.text, ignored),
  };
}

/** The names whose meaning is settled here, and that must not pass for calls of asserting helpers as well. */
function libraryNames(unit: Unit, checks: Check[]): Set<Node> {
  const others = unit.calls.filter(
    (call) => isOnAssert(call, unit) || isSkip(call, unit) || call.name === 'Verifiable',
  );
  const steps = [...checks.flatMap((check) => check.steps), ...others];
  return new Set([...steps.map(({ nameNode }) => nameNode), ...describedCalls(unit, checks)]);
}
