import type { ExtractOptions, Facts, FrontEnd } from '../../shared/facts.js';
import { findExemptions } from '../analysis/exemptions.js';
import { hashLines } from '../analysis/line-hashes.js';
import { inOrder, noTestFacts, type TestFacts } from '../analysis/test-facts.js';
import { Source, type Tree } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { findBlocks } from './blocks.js';
import { findChecks } from './checks.js';
import { findEffects } from './effects.js';
import { FileText } from './file-text.js';
import { findInControlFlow } from './flaws/control-flow.js';
import { flawOf } from './flaws/dead-checks.js';
import { findDropped } from './flaws/dropped.js';
import { findNeverRun } from './flaws/never-run.js';
import { findOnlyMocks } from './flaws/only-mocks.js';
import { escapesCaller } from './handlers.js';
import { findMocks } from './mocks.js';
import { ModuleSummary } from './module-summary.js';
import { loadPython, parsePython } from './parse.js';
import { References } from './references.js';
import { Script } from './script.js';
import { selfComparisonOf } from './self-comparison.js';
import { Skips } from './skips.js';
import { bodyOf, ownerOf } from './syntax.js';
import { describeClasses } from './test-classes.js';
import { TestModule } from './test-module.js';
import { findUnrecognised } from './unrecognised.js';

export const python: FrontEnd = { extensions: ['py'], prepare: loadPython, extract };

function extract(file: string, text: string, options: ExtractOptions): Facts {
  const tree = parsePython(text);
  const script = new Script(tree.root, new Source(text));
  const summary = new ModuleSummary(script);
  const testSide = options.testSide || importsRunner(script) || holdsMixin(script);
  const module = testSide ? new TestModule(file, script, options.settings?.pytest) : undefined;
  const testFacts = module ? testFactsOf(tree, module, summary) : noTestFacts();
  return {
    language: 'python',
    lines: script.source.lines,
    testSide,
    syntaxErrors: tree.errors.map((error) => script.source.span(error)),
    imports: [...script.scopes.modules],
    exports: summary.exports(testSide),
    definitions: summary.symbols.definitions,
    targets: summary.symbols.targets,
    titleSeparator: '::',
    ...testFacts,
  };
}

/** At the top of the module: production code imports a runner inside the function that starts it, if at all. */
function importsRunner({ scopes, root }: Script): boolean {
  const imports = [...scopes.declaredIn(root).values()].flatMap((binding) => binding.imports);
  return imports.some(({ module, name }) => /^(?:pytest|unittest|django\.test)$/.test(module) && name !== 'mock');
}

/** A library may ship a class of tests for its users to inherit, which needs no import of a runner. */
function holdsMixin(script: Script): boolean {
  return script.nodes('class_definition').some((cls) => {
    if (!/Mixin|Tests?(?![a-z])|Contract|Suite/.test(script.titleOf(cls))) return false;
    const methods = bodyOf(cls).filter(({ type }) => type === 'function_definition' || type === 'decorated_definition');
    const tests = methods.filter((method) =>
      /\bdef test_\w+\(self\b.*(?:\bassert |\bself\.assert)/s.test(script.text(method)),
    );
    return tests.length > 0 && tests.length * 2 >= methods.length;
  });
}

function testFactsOf(tree: Tree, module: TestModule, summary: ModuleSummary): TestFacts & Partial<Facts> {
  const { script } = module;
  const skips = new Skips(script, module.classes, module.marks);
  const blocks = inOrder(findBlocks(module, skips, summary));
  const classes = describeClasses(module, skips, summary);
  const checks = findChecks(module);
  const fileText = new FileText(module, summary);
  const assertions = checks.map((check) => ({
    ...assertionOf(check, script, fileText),
    selfComparison: selfComparisonOf(check, checks, script),
    escapesCaller: escapesCaller(check.node, script) || undefined,
    flaw: flawOf(check, module),
  }));
  const flaws = inOrder([
    ...findDropped(module),
    ...findInControlFlow(module, checks),
    ...findNeverRun(module),
    ...findOnlyMocks(module, checks),
  ]);

  new References(module, summary).record(new Set(checks.map(({ callee }) => callee)));
  for (const binding of script.scopes.declaredIn(script.root).values()) summary.localTargets(binding);
  for (const [definition, node] of summary.definitions()) definition.text = fileText.textOf(node);

  const imports = [...script.nodes('import_statement'), ...script.nodes('import_from_statement')];
  return {
    references: summary.symbols.references({ blocks, flaws, assertions }),
    blocks,
    assertions,
    mocks: findMocks(script),
    effects: inOrder(findEffects(script)),
    gates: inOrder(skips.gates),
    flaws,
    exemptions: findExemptions(tree.comments, script.source),
    unrecognised: findUnrecognised(module),
    classes,
    collectsImports: module.collection.byPytest,
    sharedTeardowns: module.fixtures.all.flatMap(({ fn, autouse, teardown }) =>
      autouse && teardown && !ownerOf(fn) ? script.source.span(teardown) : [],
    ),
    runner: runnerOf(module),
    lineHashes: hashLines(script.source.text, [...tree.comments, ...imports]),
  };
}

function runnerOf({ script, collection }: TestModule): string | null {
  if (collection.sites.length === 0) return null;
  const needsPytest = collection.sites.some(
    ({ runsIn: [cls], doubtful }) => !doubtful && !(cls && collection.isTestCase(cls)),
  );
  if (needsPytest || script.scopes.modules.has('pytest')) return 'pytest';
  // A mixin suits either runner.
  return collection.sites.some(({ runsIn }) => runsIn.some((cls) => collection.importedBaseOf(cls)))
    ? 'unittest'
    : null;
}
