/** What looks like a test of a library that is not known, so that the file cannot pass as read. */
import type { Block, Unrecognised } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import { type Examples, functionAround, isAssertingClosure } from './examples.js';
import type { SwiftFile } from './file.js';
import type { Call } from './syntax.js';

/** `@TestState` and `@TestActor` mark no test. */
const TEST_MACRO = /^@(?:\w+Test|Test(?:Cases?|Each)|Scenario|Fact|Theory|Spec|It|Property)$/;
const REGISTERS = /^#?(?:[xf]?it|test|testCase|scenario|specify|should|then|spec|example)$/i;

export function findUnrecognised(file: SwiftFile, blocks: Block[], examples: Examples): Unrecognised[] {
  const read = [...blocks.filter(({ kind }) => kind !== 'suite'), ...examples.wrappers.keys()];
  const isRead = (range: Range) => touching(read, range).some((block) => contains(block, range));
  const known = new Set(examples.all.map(({ call }) => call));
  const macros = file.declarations
    .filter((each) => each.keyword === 'func' && !isRead(each))
    .flatMap(({ modifiers }) => modifiers.filter(({ text }) => TEST_MACRO.test(text)));
  const calls = file.calls.filter((call) => !known.has(call) && registersTest(call, file) && !isRead(call));
  return [
    ...macros.map(({ line, text }) => ({ line, what: `\`${text}\`` })),
    ...calls.map(({ line, name }) => ({ line, what: `\`${name}(…)\`` })),
  ].sort((a, b) => a.line - b.line);
}

function registersTest({ name, node, args, closures }: Call, file: SwiftFile): boolean {
  if (args[0]?.value[0]?.kind !== 'string' || closures.length === 0) return false;
  const around = functionAround(node, file);
  // In a function that tests call, a titled closure is a step of theirs.
  const isEntry =
    around?.keyword !== 'func' ||
    around.modifiers.some(({ text }) => text === 'override') ||
    /^(?:main|spec|define|body|register\w*)$|(?:Tests|Specs?|Suite)$/.test(around.name);
  if (!isEntry || (around?.keyword === 'func' && isUsed(around.name, file))) return false;
  const isRegistrar = REGISTERS.test(name) && args[0].label === undefined;
  return isRegistrar || (!around && closures.some(isAssertingClosure));
}

function isUsed(name: string, file: SwiftFile): boolean {
  return file.calls.some((call) => call.name === name && functionAround(call.node, file)?.name.startsWith('test'));
}
