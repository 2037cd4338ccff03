import type { ExtractOptions, Facts } from './facts.js';
import { FRONT_ENDS, frontEndFor } from './front-ends.js';

let ready = false;

/** Loads every grammar, after which {@link extractFacts} parses. */
export async function initAst(): Promise<void> {
  await Promise.all(FRONT_ENDS.flatMap(({ extensions, prepare }) => extensions.map((end) => prepare(`file.${end}`))));
  ready = true;
}

export function astReady(): boolean {
  return ready;
}

/** Loads only the grammar that `file` needs. Pass `ast: true` to {@link extractFacts} afterwards. */
export async function prepareFor(file: string): Promise<void> {
  await frontEndFor(file).prepare(file);
}

/** What `text` says about its tests. Before {@link initAst}, JavaScript goes through the text front end. */
export function extractFacts(file: string, text: string, options: Partial<ExtractOptions> = {}): Facts {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return frontEndFor(file).extract(file, clean, { testSide: true, ast: ready, ...options });
}
