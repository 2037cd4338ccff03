import type { ExtractOptions, Facts } from '../shared/facts.js';
import { describeTest } from './analysis/observation.js';
import { FRONT_ENDS, frontEndFor } from './front-ends.js';
import { javascript } from './javascript/front-end.js';

let ready = false;

/** Loads every grammar, after which {@link extractFacts} parses. */
export async function initAst(): Promise<void> {
  await Promise.all(FRONT_ENDS.flatMap(({ extensions, prepare }) => extensions.map((end) => prepare(`file.${end}`))));
  ready = true;
}

/** Whether {@link initAst} has finished. */
export function astReady(): boolean {
  return ready;
}

/** Loads only the grammar that `file` needs. Pass the same `ast` to {@link extractFacts} afterwards. */
export async function prepareFor(file: string, { ast } = { ast: true }): Promise<void> {
  const frontEnd = frontEndFor(file);
  // Only JavaScript can be read without its grammar.
  if (ast || frontEnd !== javascript) await frontEnd.prepare(file);
}

/** What `text` says about its tests. Before {@link initAst}, JavaScript goes through the text front end. */
export function extractFacts(file: string, text: string, options: Partial<ExtractOptions> = {}): Facts {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const facts = frontEndFor(file).extract(file, clean, { testSide: true, ast: ready, ...options });
  for (const block of facts.blocks) if (block.kind === 'test') describeTest(block, clean);
  return facts;
}
