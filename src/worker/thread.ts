import type { ExtractOptions } from '../shared/facts.js';
import { extractFacts, prepareFor, skimLines } from './extract.js';

export interface Task {
  file: string;
  text: string;
  options: ExtractOptions;
  /** Asks for the result of `skimLines` in place of the facts. */
  skim?: boolean;
}

/** One task of the pool. Facts cross the thread boundary as JSON, the form in which they can also be stored. */
export default async function run({ file, text, options, skim }: Task): Promise<string> {
  await prepareFor(file, options);
  try {
    return JSON.stringify((skim ? skimLines : extractFacts)(file, text, options));
  } catch (error) {
    // A parser stopped halfway could spoil later files. An uncaught error ends this thread: the pool
    // fails this task with it, and starts another.
    return new Promise(() => {
      setImmediate(() => {
        throw error;
      });
    });
  }
}
