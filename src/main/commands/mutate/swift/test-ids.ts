/**
 * SwiftPM's names for tests: `Module.Class/method` in XCTest; `Module.Suite/Nested/function()` or
 * `Module.function()` in Swift Testing.
 */

import { groupBy } from '../../../../shared/collections.js';
import { escapePattern } from '../../../../shared/title-pattern.js';

/**
 * Linux limits one argument to 128 KiB. Our filter, and SwiftPM's list of the selected tests, are each one argument.
 */
const MAX_BATCH_BYTES = 60_000;

export function parseTestList(output: string): string[] {
  return [...new Set(output.match(/^[\p{ID_Continue}]+\.(?:\S+\/\p{ID_Continue}+|(?:[^\s`]|`[^`]+`)+\))$/gmu))];
}

export function isXCTest(id: string): boolean {
  return !id.endsWith(')');
}

export function moduleOf(id: string): string {
  return id.slice(0, id.indexOf('.'));
}

/** `Type.name`, as a scan's rows have it. */
export function nameOf(id: string): string {
  return id
    .slice(moduleOf(id).length + 1)
    .replace(/\([^()]*\)$/, '')
    .replaceAll('/', '.')
    .replaceAll('`', '');
}

/** `Module.Type`; for a function outside any type, the module. */
export function suiteOf(id: string): string {
  return id.includes('/') ? id.slice(0, id.lastIndexOf('/')) : moduleOf(id);
}

/** A `--filter` that selects these tests and no other. Swift Testing matches it against `id/File.swift:1:2`. */
export function filterFor(ids: string[]): string {
  // SwiftPM tries the filter on every test, and a shared prefix lets most of them fail at once.
  const suites = [...groupBy(ids, suiteOf)].map(([suite, members]) => {
    const ends = members.map((id) => escapePattern(id.slice(suite.length)));
    return `${escapePattern(suite)}(?:${ends.join('|')})`;
  });
  return `^(?:${suites.join('|')})(?:/|$)`;
}

/**
 * Splits tests into batches for one `swift test` each. XCTest on Linux prints no module, so same-named tests go in
 * different batches.
 */
export function batchesOf(ids: string[]): string[][] {
  const batches: { byName: Map<string, string>; bytes: number }[] = [];
  for (const id of ids) {
    const name = isXCTest(id) ? nameOf(id) : id;
    let batch = batches.find(({ byName, bytes }) => bytes < MAX_BATCH_BYTES && !byName.has(name));
    if (!batch) {
      batch = { byName: new Map(), bytes: 0 };
      batches.push(batch);
    }
    batch.byName.set(name, id);
    batch.bytes += Buffer.byteLength(id);
  }
  return batches.map(({ byName }) => [...byName.values()]);
}
