/** The sources to mutate, and every mutant that they allow. */
import { InputError } from '../../../../shared/errors.js';
import type { Checkout } from '../../../checkout/checkout.js';
import { readText } from '../../../checkout/text.js';
import type { MutateOptions } from '../options.js';
import { selectFiles } from '../options.js';
import { type Edit, findEdits } from './operators.js';
import type { Target } from './swiftpm.js';

export interface Source {
  /** Relative to the root. */
  file: string;
  text: string;
}

export interface Mutant extends Edit {
  /** Its index among all the mutants of these sources. */
  id: number;
  source: Source;
}

/** Only files that the package compiles: a mutant of any other would survive whatever the tests do. */
export function readSources(checkout: Checkout, targets: Target[], options: MutateOptions): Source[] {
  const compiled = new Set(targets.flatMap(({ isTest, files }) => (isTest ? [] : files)));
  const files = selectFiles(checkout, options, (file) => file.startsWith('Sources/')).filter((file) =>
    compiled.has(file),
  );
  if (files.length === 0) {
    const which = options.only ? 'flagged source' : 'source';
    const patterns = options.mutate.join(', ') || 'Sources/*';
    throw new InputError(`no Swift ${which} of the package matches ${patterns}. Name the sources with --mutate.`);
  }
  return files.map((file) => {
    const read = readText(checkout, checkout.prefix + file);
    if ('cause' in read) throw new InputError(`cannot mutate ${file}: ${read.cause}. Leave it out with --mutate.`);
    return { file, text: read.text };
  });
}

export function findMutants(sources: Source[]): Mutant[] {
  const mutants = sources.flatMap((source) => findEdits(source.text).map((edit) => ({ ...edit, source })));
  if (mutants.length === 0) throw new InputError('these sources hold nothing to mutate. Widen --mutate.');
  return mutants.map((mutant, id) => ({ ...mutant, id }));
}

/** A key for a mutant that does not depend on other files. */
export function keyOf({ source, start, end, replacement }: Mutant): string {
  return `${source.file}:${start}:${end}:${replacement}`;
}

/** The line of an offset, counted from 1, and the text before the offset on that line. */
export function lineAt({ text }: Source, offset: number): { line: number; before: string } {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length, before: lines.at(-1) ?? '' };
}
