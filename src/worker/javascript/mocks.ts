import type { Mock } from '../../shared/facts.js';
import type { Call, Script } from './file.js';
import { runnerOf } from './libraries.js';

/** Every name below has one of these, and few other calls do. */
const MOCKING_WORD = /mock|spy|stub|fake|fn$|func$|replace|method$|etter$/i;
const MODULE_MOCK =
  /(?:^|\.)(?:(?:vi|vitest|jest|rs)\.(?:mock|doMock|unstable_mockModule|setMock)|mock\.module|t\.mock(?:Require|Import)|td\.replace(?:Esm)?)$/;
const STUB =
  /(?:^|\.)(?:(?:vi|vitest|jest|rs)\.(?:fn|spyOn)|mock\.(?:fn|method|getter|setter)|(?:sinon|sandbox|cy)\.(?:createSandbox\.\(\)\.)?(?:stub|spy|mock|fake|fake\.\w+|createStubInstance)|jasmine\.createSpy(?:Obj)?|td\.func)$/;

export function findMocks(script: Script): Mock[] {
  return script.calls.flatMap((call) => {
    const kind = mockKindOf(call);
    if (!kind) return [];
    const specifier = kind === 'module' && call.name === 'mock' ? replacedWholly(call, script) : undefined;
    return { kind, specifier, start: call.node.start, line: script.source.lineAt(call.node.start) };
  });
}

function replacedWholly({ node, args: [path] }: Call, script: Script): string | undefined {
  return /Actual|Original|spy\s*:/.test(script.text(node)) ? undefined : script.stringOf(path);
}

export function mockKindOf({ callee, chain }: Call): Mock['kind'] | undefined {
  const { from, module, binding } = callee;
  if (chain === '') return module === 'proxyquire' || module === 'esmock' ? 'module' : undefined;
  if (!MOCKING_WORD.test(chain)) return undefined;
  const owner = module === 'sinon' || module === 'testdouble' ? module.replace('testdouble', 'td') : binding?.name;
  const name = owner ? `${owner}.${chain}` : chain;
  if (MODULE_MOCK.test(name)) return 'module';
  // bun and Deno export these by themselves, and Jasmine has `spyOn` as a global.
  const bare = from === 'global' ? name === 'spyOn' : /^(?:mock|spyOn|spy|stub)$/.test(name) && runnerOf(module);
  return bare || STUB.test(name) ? 'stub' : undefined;
}

/** The modules that a file replaces, without any `node:` prefix. */
export function mockedModules(script: Script): string[] {
  return script.calls
    .filter((call) => mockKindOf(call) === 'module')
    .map(({ args: [first] }) => (first && (script.stringOf(first) ?? script.loadedModule(first))) ?? '')
    .map((specifier) => specifier.replace(/^node:/, ''));
}
