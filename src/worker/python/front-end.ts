import type { ExtractOptions } from '../../shared/facts.js';
import type { FrontEnd, ParsedFile, Tests } from '../front-end.js';
import type { Node, Source } from '../parse/tree.js';
import { assertionOf } from './assertions.js';
import { findBlocks } from './blocks.js';
import { findChecks } from './checks.js';
import { ModuleSummary } from './definitions.js';
import { findEffects } from './effects.js';
import { Script } from './file.js';
import { FileText } from './file-text.js';
import { checkOf, findEmptySuites, findLanguageFlaws, guardsOf } from './guards.js';
import { escapesCaller } from './handlers.js';
import { findMocks } from './mocks.js';
import { loadPython, parsePython } from './parse.js';
import { findUses } from './reach.js';
import { References } from './references.js';
import { Skips } from './skips.js';
import { stubbingOf } from './stubs.js';
import { bodyOf, ownerOf } from './syntax.js';
import { describeClasses } from './test-classes.js';
import { TestModule } from './test-module.js';
import { findUnrecognised } from './unrecognised.js';
import { viewOf } from './view.js';

export const python: FrontEnd = { language: 'python', extensions: ['py'], prepare: loadPython, read };

function read(file: string, source: Source, { settings }: ExtractOptions): ParsedFile {
  const tree = parsePython(source.text);
  const script = new Script(tree.root, source);
  const summary = new ModuleSummary(script);
  return {
    ...tree,
    symbols: summary.symbols,
    imports: [...script.scopes.modules],
    titleSeparator: '::',
    exports: (testSide) => summary.exports(testSide),
    looksLikeTests: () => importsRunner(script) || holdsMixin(script),
    readTests: () => readTests(new TestModule(file, script, settings?.pytest), summary),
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

function readTests(module: TestModule, summary: ModuleSummary): Tests {
  const { script } = module;
  const view = viewOf(module);
  const skips = new Skips(script, module.classes, module.marks, view);
  const blocks = findBlocks(module, skips, summary);
  const classes = describeClasses(module, skips, summary);
  const written = findChecks(module, view);
  const fileText = new FileText(module, summary);
  const checks = written.map((call) => {
    const assertion = assertionOf(call, script, fileText);
    assertion.escapesCaller = escapesCaller(call.node, script) || undefined;
    return checkOf(call, assertion, module, view);
  });
  const tests = new Set(module.collection.sites.map(({ fn }) => fn));
  const context = { view, checks, tests, guards: guardsOf(module, view, checks), emptySuites: findEmptySuites(module) };
  const ownFlaws = findLanguageFlaws(module, context);

  const importCalledBy = (call: Node) => {
    const callee = script.calleeOf(call);
    const isByName =
      callee.steps.length === 0 && callee.binding?.imports.length === 1 && callee.binding.writes.length === 0;
    return isByName ? summary.importTargets(callee)[0] : undefined;
  };

  new References(module, summary).record(new Set(written.map(({ callee }) => callee)));
  for (const binding of script.scopes.declaredIn(script.root).values()) summary.localTargets(binding);
  for (const [definition, node] of summary.definitions()) definition.text = fileText.textOf(node);

  return {
    uses: findUses(module, summary, blocks),
    context: { ...context, ownFlaws, stubbing: stubbingOf(module), importCalledBy },
    blocks,
    mocks: findMocks(script),
    effects: findEffects(script),
    gates: skips.gates,
    unrecognised: findUnrecognised(module),
    classes,
    collectsImports: module.collection.byPytest,
    sharedTeardowns: module.fixtures.all.flatMap(({ fn, autouse, teardown }) =>
      autouse && teardown && !ownerOf(fn) ? script.source.span(teardown) : [],
    ),
    runner: runnerOf(module),
    boilerplate: [...script.nodes('import_statement'), ...script.nodes('import_from_statement')],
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
