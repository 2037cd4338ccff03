/**
 * Finds the uses of a C# or Swift file from its words alone. There, any name may come from production code without an
 * import, and so may an operator or an overload of a standard method. So a word leads nowhere only if it is a keyword,
 * one of a few standard names, or declared in the file.
 */
import { memoize } from '../../shared/collections.js';
import type { Block, Definition } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import type { Source } from '../parse/tree.js';
import type { SymbolTable } from './symbol-table.js';
import type { FileUses, Meaning, Use, Variable } from './uses.js';

export interface Vocabulary {
  keywords: string;
  /** The names of the runner and its assertions. */
  runner: RegExp;
  /** Standard types and members. */
  standard: string;
  /** Each match is a name that the file declares. */
  declarations: RegExp;
  /** Matches what makes the whole file depend on others, such as a partial class. */
  spansFiles: RegExp;
}

/** A string without interpolation, a word, or an operator. */
const TOKEN = /(?<![$#"])"(?:[^"\\\n]|\\[^(])*"|\b\d[\w.]*|[#@]?[\p{L}_][\p{L}\d_]*|[-+*/%<>=!&|^~?]+|[^\s\w\p{P}$]/gu;
const OPERATOR = /^(?:[-+*/%<>=!]=?|=>|->|&&|\|\||\?\??|\+\+|--|>>|>\?|!\??|\$)$/;
const BRANCH = /^(?:if|for|foreach|while|switch|[-+*/%?])$/;

const wordsIn = memoize((text: string) => new Set(text.split(/\s+/)));

export function findUsesByWords(
  { text }: Source,
  ignored: Range[],
  blocks: Block[],
  { definitions, targets }: SymbolTable,
  vocabulary: Vocabulary,
): FileUses {
  const unknown: Meaning = { is: 'unknown' };
  if (vocabulary.spansFiles.test(text)) return { uses: [{ start: 0, called: false, meaning: unknown }], variables: [] };
  const declared = new Set([...(text.match(vocabulary.declarations) ?? []), ...blocks.map(({ title }) => title)]);
  // A method that the runtime calls by itself stays part of the code that every test depends on.
  const isCalledByName = (definition: Definition): boolean =>
    /^(?:function|method|class)$/.test(definition.kind) &&
    (definition.kind === 'class' ||
      !/^[^{(]*\b(?:override|Equals|Dispose|CompareTo)\b/.test(text.slice(definition.start, definition.end))) &&
    !touching(blocks, definition).some((block) => contains(definition, block) || block.start === definition.start);
  const subjects = targets.flatMap((target) => {
    const definition = target.kind === 'local' ? (definitions[target.definition] as Definition) : undefined;
    return definition && isCalledByName(definition) ? { ...definition, name: target.name } : [];
  });
  const variableOf = memoize((name: string): Variable => {
    const values = subjects.filter((definition) => definition.name === name);
    const [first] = values;
    return { name, kind: first ? (first.kind === 'class' ? 'class' : 'function') : 'object', values };
  });
  for (const { name } of subjects) declared.add(name);

  const meaningOf = (word: string): Meaning | undefined => {
    if (BRANCH.test(word)) return { is: 'logic' };
    if (/^["\d]/.test(word) || OPERATOR.test(word) || wordsIn(vocabulary.keywords).has(word)) return undefined;
    if (vocabulary.runner.test(word)) return undefined;
    if (wordsIn(vocabulary.standard).has(word)) return { is: 'runtime', name: word };
    return declared.has(word) ? { is: 'variable', variable: variableOf(word) } : unknown;
  };

  const uses: Use[] = [];
  let from = 0;
  for (const gap of [...ignored.toSorted((a, b) => a.start - b.start), { start: text.length, end: text.length }]) {
    for (const { 0: word, index } of text.slice(from, Math.max(from, gap.start)).matchAll(TOKEN)) {
      const meaning = meaningOf(word);
      if (meaning) uses.push({ start: from + index, called: text[from + index + word.length] === '(', meaning });
    }
    from = Math.max(from, gap.end);
  }
  return { uses, variables: subjects.map(({ name }) => variableOf(name)) };
}
