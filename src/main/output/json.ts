import { printableJson } from './inert.js';

/**
 * Streams a JSON document, one chunk per item of its outermost arrays: the rows of a large repository would not fit in
 * one string.
 */
export function* jsonDocument(value: unknown[] | Record<string, unknown>): Generator<string> {
  if (Array.isArray(value)) yield* pieces(value, '\n');
  else {
    yield '{';
    for (const [index, [key, field]] of Object.entries(value).entries()) {
      yield `${index === 0 ? '' : ','}\n  ${printableJson(key)}: `;
      yield* pieces(field, '\n  ');
    }
    yield '\n}';
  }
  yield '\n';
}

function* pieces(value: unknown, newline: string): Generator<string> {
  if (!Array.isArray(value) || value.length === 0) {
    yield printableJson(value).replaceAll('\n', newline);
    return;
  }
  for (const [index, item] of value.entries()) {
    yield `${index === 0 ? '[' : ','}\n${printableJson(item)}`.replaceAll('\n', `${newline}  `);
  }
  yield `${newline}]`;
}

/** The same layout for an array that arrives in batches, since a corpus's rows do not fit in memory. */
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
