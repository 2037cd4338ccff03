/** What a language says about its mocking libraries and its variables, so that values can be followed through a test. */
import type { Node } from '../parse/tree.js';

export type Entry = { key?: string; value: Node };

/** What a call, a member or an assignment does with mocks. `inputs` are the results and fakes that it is given. */
export type Role =
  | { does: 'make'; inputs: Node[]; members?: Entry[] }
  /** Puts `by`, or else a new mock, in place of a member. An `owner` that is a string is the id of an import. */
  | {
      does: 'replace';
      owner: Node | string;
      name: string;
      inputs: Node[];
      by?: Node;
      callsThrough?: boolean;
      isProperty?: boolean;
    }
  /** Only a mock can be configured, so this also shows that an unknown value is one. */
  | { does: 'configure'; mock: Node; member?: string; inputs: Node[]; once?: boolean; isProperty?: boolean }
  /** Reads the calls that a mock recorded. `inputs` are what they are compared with. */
  | { does: 'record'; mock: Node; member?: string; inputs?: Node[] }
  /** Stands for another expression, as `mock.Object` and `vi.mocked(f)` do. */
  | { does: 'alias'; of: Node }
  /** Gives what a function returns. */
  | { does: 'result'; of: Node }
  /** Brings real code back behind a mock. */
  | { does: 'restore' }
  | { does: 'construct'; type: Node; args: Node[] }
  | { does: 'nothing' };

/** Where a name that the test and its set-up did not assign gets its value. */
export type Origin =
  /** Two real values with one id are the same thing. */
  | { is: 'real'; id: string }
  /** A part of the language or of a test library that runs no code of its own accord. */
  | { is: 'builtin' }
  | { is: 'parameter' }
  /** It is read from its owner on each use, as a global is. */
  | { is: 'member'; owner: string; name: string }
  /** The value of an expression, or with `isResult` what a function gives. It is evaluated once. */
  | { is: 'value'; node: Node; isResult?: boolean }
  | { is: 'mocked-module'; id: string; path: string[]; factory?: Node };

export interface Stubbing {
  /** What runs before each run of a test, in order: hooks, fixtures and decorators. */
  setUpOf(test: Node): Node[];
  roleOf(node: Node): Role | undefined;
  /** Equal for all the names of one variable. Undefined for a node that is no name. */
  variableOf(node: Node): unknown;
  originOf(name: Node): Origin;
  /** A declaration or a plain assignment. */
  bindingOf(node: Node): { to: Node; value: Node | undefined } | undefined;
  /** The members of an object that is written out. */
  entriesOf?(node: Node): Entry[] | undefined;
  /** The children that are values, where some are not. `unknown` for syntax that may run any code. */
  partsOf(node: Node): Node[] | 'unknown';
  /** The id of a member of a real value, where one thing can be spelt in several ways. */
  memberId?(owner: string, name: string): string;
  /** The id of the object in which the instances of a class find their methods. */
  prototypeOf?(classId: string): string;
  /** Whether a mock answers this call, and not a real method of its class or an extension method. */
  isIntercepted?(call: Node, test: Node): boolean;
}
