import type { ExtractOptions } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import { implicitCheck } from '../analysis/checks.js';
import { findUsesByWords } from '../analysis/reach-by-words.js';
import { SymbolTable } from '../analysis/symbol-table.js';
import type { FrontEnd, ParsedFile, Tests } from '../front-end.js';
import type { Node, Source } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { runnerByAttributes, runnersOf } from './attributes.js';
import { blocksOf } from './blocks.js';
import { findChecks, isOnAssert } from './checks.js';
import { Definitions } from './definitions.js';
import type { AssertionCall } from './dialects.js';
import { findEffects } from './effects.js';
import { Unit } from './file.js';
import { checkOf, failureUnder, findEmptySuites, findLanguageFlaws, guardsOf } from './guards.js';
import { findImplicit } from './implicit.js';
import { describedCalls, findMocks } from './mocks.js';
import { loadCSharp, type Parsed, parseCSharp } from './parse.js';
import { VOCABULARY } from './reach.js';
import { recordUses } from './references.js';
import { Registration } from './registration.js';
import { findGates, isSkip } from './skips.js';
import { stubbingOf } from './stubs.js';
import { memberAround } from './syntax.js';
import { describeClasses } from './test-classes.js';
import { findSites, isCertain } from './tests.js';
import { findUnrecognised } from './unrecognised.js';
import { viewOf } from './view.js';

const TEST_LIBRARY =
  /^(?:Xunit|NUnit|TUnit|Microsoft\.VisualStudio\.TestTools|Moq|NSubstitute|FakeItEasy|(?:Fluent|Awesome)Assertions|Shouldly|Bunit|Machine\.Specifications|NSpec|Fixie|Verify(?:Tests|Xunit|NUnit|MSTest))\b/;

export const csharp: FrontEnd = { language: 'csharp', extensions: ['cs'], prepare: loadCSharp, read };

function read(_file: string, source: Source, options: ExtractOptions): ParsedFile {
  const parsed = parseCSharp(source.text);
  const unit = new Unit(parsed.root, source);
  const symbols = new SymbolTable();
  return {
    ...parsed,
    symbols,
    // A `using` opens a namespace and loads no file.
    imports: [],
    titleSeparator: '.',
    looksLikeTests: () => unit.uses(TEST_LIBRARY) || findChecks(unit).some(isTelling),
    readTests: () => readTests(parsed, unit, symbols, options),
  };
}

/** A helper can lack a `using`, since its project imports the library for it. */
function isTelling({ matcher, steps }: AssertionCall): boolean {
  return /^(?:Assert|Should\(\))\./.test(matcher) && steps.at(-1)?.receiver !== undefined;
}

function readTests(
  { directives, comments }: Parsed,
  unit: Unit,
  symbols: SymbolTable,
  { settings }: ExtractOptions,
): Tests {
  const runners = runnersOf(unit, settings?.runners?.[0]);
  const runner = runners[0] ?? runnerByAttributes(unit);
  const written = findChecks(unit);
  const nodes = written.map(({ node }) => node);
  const registration = new Registration(unit, runners, nodes);
  const sites = findSites(unit, registration, runners);
  const tests = new Set(sites.filter(isCertain).map(({ method }) => method));
  const gates = findGates(unit, sites);
  const blocks = blocksOf(sites, unit, symbols).sort((a, b) => a.start - b.start);

  const variesByBuild = (range: Range) => touching(directives, range).some((each) => contains(range, each));
  const view = viewOf(unit, (node) => variesByBuild(memberAround(node) ?? unit.root));
  const checks = [
    ...written.map((call) => checkOf(call, assertionOf(call, unit), unit, view, runner)),
    ...findImplicit(unit, sites, nodes).map((each) => implicitCheck(each, failureUnder(runner))),
  ];
  const guards = guardsOf(unit, { view, tests }, runner, variesByBuild);
  const ownFlaws = findLanguageFlaws(tests, written, unit, view);

  const definitions = new Definitions(unit, symbols, tests);
  recordUses(definitions, libraryNames(unit, written));
  const boilerplate = [...directives, ...unit.nodes('using_directive', 'file_scoped_namespace_declaration')];
  const namespaces = unit.nodes('namespace_declaration').flatMap(({ children }) => children.slice(0, 1));
  return {
    context: { view, checks, tests, guards, ownFlaws, stubbing: stubbingOf(unit), emptySuites: findEmptySuites(unit) },
    blocks,
    classes: describeClasses(definitions, blocks),
    mocks: findMocks(unit),
    effects: findEffects(unit),
    gates,
    unrecognised: findUnrecognised(unit, tests, registration, runner),
    runner,
    boilerplate,
    uses: findUsesByWords(unit.source, [...comments, ...boilerplate, ...namespaces], blocks, symbols, VOCABULARY),
  };
}

/** The names whose meaning is settled here, and that must not pass for calls of asserting helpers as well. */
function libraryNames(unit: Unit, checks: AssertionCall[]): Set<Node> {
  const others = unit.calls.filter(
    (call) => isOnAssert(call, unit) || isSkip(call, unit) || call.name === 'Verifiable',
  );
  const steps = [...checks.flatMap((check) => check.steps), ...others];
  return new Set([...steps.map(({ nameNode }) => nameNode), ...describedCalls(unit, checks)]);
}
