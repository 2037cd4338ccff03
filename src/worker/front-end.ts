/** What a language supplies. `extract.ts` does the rest in the same way for each. */
import type { Assertion, Export, ExtractOptions, Facts, Language } from '../shared/facts.js';
import type { Range } from '../shared/ranges.js';
import type { SymbolTable } from './analysis/symbol-table.js';
import type { FileUses } from './analysis/uses.js';
import type { FlawContext } from './flaws/context.js';
import type { Source } from './parse/tree.js';

export interface FrontEnd {
  language: Language;
  extensions: string[];
  /** Loads what `read` needs for this file. */
  prepare(file: string): Promise<unknown>;
  read(file: string, source: Source, options: ExtractOptions): ParsedFile;
}

export interface ParsedFile {
  errors: Range[];
  comments: Range[];
  symbols: SymbolTable;
  imports: string[];
  titleSeparator?: string;
  /** Asked last, since reading the tests can add to it. */
  exports?(testSide: boolean): Export[];
  /** Whether its content marks it as test code, although its path does not. */
  looksLikeTests(): boolean;
  readTests(): Tests;
  /** The `boilerplate` of `readTests` alone, if the file holds a test that needs no other file to confirm it. */
  skim?(): Range[] | false;
}

/** The lists may be in any order. */
export interface Tests
  extends Pick<Facts, 'blocks' | 'mocks' | 'effects' | 'gates' | 'runner'>,
    Pick<Facts, 'classes' | 'collectsImports' | 'sharedTeardowns' | 'unrecognised'> {
  context: FlawContext;
  /** What each name can lead to. */
  uses: FileUses;
  /** Assertions that are only supposed to be there, and that no rule should reason from. */
  presumed?: Assertion[];
  /** Imports and directives, which do not count when files are compared for copied lines. */
  boilerplate: Range[];
}
