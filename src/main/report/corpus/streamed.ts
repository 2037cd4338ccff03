/** Output that is made while it is written, since a corpus's rows do not fit in memory. */
import { print, save } from '../output.js';
import { printableJson } from '../text.js';

/** A JSON array in pieces, laid out as `jsonDocument` lays out one that is at hand. */
export async function* jsonArray(batches: AsyncIterable<unknown[]>): AsyncGenerator<string> {
  let opening = '[';
  for await (const items of batches) {
    for (const item of items) {
      yield `${opening}\n${printableJson(item)}`.replaceAll('\n', '\n  ');
      opening = ',';
    }
  }
  yield opening === '[' ? '[]\n' : '\n]\n';
}

/** To a file, or else to stdout. */
export function writeStreamed(pieces: AsyncIterable<string>, path?: string): Promise<void> {
  return path === undefined ? print(pieces) : save(path, pieces);
}
