/** Swift has no mocking of modules, so test doubles are written by hand and known by their names. */
import type { Assertion, Mock } from '../../shared/facts.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node } from './parse.js';
import type { Binding } from './scope.js';
import { bare, callAt, isMember, nameOf } from './syntax.js';

const FAKE = /^_?(?:Fake|Stub|Stubbed|Recording|Mock|Mocked|Spy)(?![a-z])|[a-z](?:Fake|Stub|Mock|Spy)$/;
/** Doubles that hold nothing but what they were asked to do. */
const SPY = /^_?(?:Recording|Spy)(?![a-z])|Spy$/;
const RECORD =
  /^(?:calls?|called|invo(?:cations?|ked)|recorded|received|captured|did|was)(?![a-z])|[a-z](?:Calls?|Called|Invo(?:cations?|ked)|Received)(?![a-z])/;
const SWIZZLE = /^(?:method_exchangeImplementations|method_setImplementation|class_replaceMethod)$/;

export function isFakeName(name: string): boolean {
  return FAKE.test(name);
}

export function findMocks(file: SwiftFile): Mock[] {
  return file.calls.flatMap(({ name, start, line }): Mock[] => {
    if (SWIZZLE.test(name)) return [{ kind: 'module', start, line }];
    return isFake(name, file) ? [{ kind: 'stub', start, line }] : [];
  });
}

/** `RecordingSession` is no double in `RecordingSessionTests`, and an error is only ever thrown. */
function isFake(name: string, file: SwiftFile): boolean {
  return isFakeName(name) && !name.endsWith('Error') && !file.type(`${name}Tests`);
}

/** How an expression reads a double's record of its calls, if it does. */
export function recordReadBy(subject: Node[], file: SwiftFile): Assertion['call'] {
  const nodes = bare(subject).filter(({ kind }) => kind === 'name');
  const [root, ...members] = nodes[0]?.text === 'self' ? nodes.slice(1) : nodes;
  const [member] = members;
  const type = root && fakeTypeOf(root, file);
  if (!type || !member || !members.every(isMember)) return undefined;
  const name = nameOf(member);
  const isStored = member.next?.text !== '(';
  const isRecord =
    RECORD.test(name) || (isStored && (SPY.test(type) || (type.includes('Mock') && isWrittenBy(type, name, file))));
  if (!isRecord) return undefined;
  return /(?:[cC]ount|[cC]alled|isEmpty)$|^(?:did|was)[A-Z]/.test(members.at(-1)?.text ?? '') ? 'counted' : 'with';
}

const fakeTypes = new WeakMap<Binding, string | undefined>();

function fakeTypeOf(root: Node, file: SwiftFile): string | undefined {
  const [binding] = file.lookUp(root);
  if (!binding) return isFake(root.text, file) ? root.text : undefined;
  if (!fakeTypes.has(binding)) fakeTypes.set(binding, fakeHeldBy(binding, file));
  return fakeTypes.get(binding);
}

function fakeHeldBy(binding: Binding, file: SwiftFile): string | undefined {
  const made = binding.values.flatMap((value) => callAt(bare(value)[0])?.name ?? []);
  const names = [binding.name, ...binding.type.slice(0, 1).map(nameOf), ...made];
  // `let (sut, spy) = makeSUT()` shows no type.
  const byName = made.some((name) => /^[A-Z]/.test(name))
    ? []
    : [binding.name.replace(/^./, (first) => first.toUpperCase())];
  return [...names, ...byName].find((name) => isFake(name, file));
}

/** Whether the type's own methods add to a property or set it. */
function isWrittenBy(type: string, property: string, file: SwiftFile): boolean {
  const methods = file
    .statementsIn(file.type(type)?.body)
    .filter((each) => file.declarationAt(each)?.keyword === 'func');
  return flatten(methods.flatMap(({ nodes }) => nodes)).some(
    ({ text, next }) => text === property && (/^\+?=$/.test(next?.text ?? '') || next?.next?.text === 'append'),
  );
}
