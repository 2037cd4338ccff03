/** What a language says about each name of a test file, for `reach.ts` to follow. */
import type { Block, Mock, TargetId, WRITERS } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import type { Source } from '../parse/tree.js';
import type { Check } from './checks.js';

export interface Variable {
  name: string;
  /** `object` can be changed in place. `fixture` can too, but each test gets a new one. `module` is a mocked module. */
  kind: 'function' | 'class' | 'constant' | 'object' | 'fixture' | 'module';
  values: Range[];
}

export type Writer = (typeof WRITERS)[number];

export type Meaning =
  /** It may run anything. */
  | { is: 'unknown' }
  /** Files, variables of the process or globals: they can hold the repository's data, but run none of its code. */
  | { is: 'environment' }
  /** State that other code can change, such as the clock or the document. */
  | { is: 'state'; changedBy: Writer }
  /** A method that neither the language nor this file defines. */
  | { is: 'foreign-method' }
  /** An imported type, which only a type checker looks at. */
  | { is: 'type'; specifier: string }
  /** A parameter of a callback around the test, as in `rows.forEach((row) => test(…))`. */
  | { is: 'outer-parameter' }
  /** A branch, a loop, an operator or a callback. */
  | { is: 'logic' }
  | { is: 'runtime' | 'library' | 'runner'; name: string }
  | { is: 'import' | 'automock'; target: TargetId }
  | { is: 'variable'; variable: Variable };

export interface Use {
  start: number;
  called: boolean;
  meaning: Meaning;
}

export interface FileUses {
  uses: Use[];
  /** The variables that are declared outside tests and hooks, used or not. */
  variables: Variable[];
}

export interface FileFacts {
  source: Source;
  blocks: Block[];
  mocks: Mock[];
  checks: Check[];
}
