/** Keeps the import order of docs/contributing/architecture.md. */
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));

/** A layer imports only those after it. */
const LAYERS = [
  'index.ts',
  'main/cli.ts',
  'main/commands/',
  'main/prover/',
  'main/html/',
  'main/explanation/',
  'main/pipeline/',
  'main/evidence/',
  'main/checkout/',
  'main/output/',
  'main/system/',
  'store/',
  'worker/',
  'shared/',
];

const files = readdirSync(SOURCE, { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts'));

const importsOf = new Map(
  files.map((file) => {
    const specifiers = readFileSync(`${SOURCE}/${file}`, 'utf8').match(/(?<=(?:from |import\(?) ?')\.[^']*\.js/g) ?? [];
    return [file, specifiers.map((specifier) => posix.join(posix.dirname(file), specifier).replace(/js$/, 'ts'))];
  }),
);

const layerOf = (file) => LAYERS.findIndex((layer) => file.startsWith(layer));
const importsWhere = (isWrong) =>
  [...importsOf].flatMap(([from, all]) => all.filter((to) => isWrong(from, to)).map((to) => `${from} → ${to}`));

test('every source file is in a layer, and its imports are found', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(importsOf.get('main/cli.ts')).toEqual(['main/commands/dispatch.ts']);
});

test('a layer imports only the layers below it', () => {
  expect(importsWhere((from, to) => layerOf(to) < layerOf(from))).toEqual([]);
});

test('the store is entered by its index, and knows nothing of the worker', () => {
  expect(importsWhere((from, to) => !from.startsWith('store/') && /^store\/(?!index\.ts)/.test(to))).toEqual([]);
  expect(importsWhere((from, to) => from.startsWith('store/') && to.startsWith('worker/'))).toEqual([]);
});

test("no language imports another's folder", () => {
  const ownerOf = (file) => /^worker\/(javascript|python|csharp|swift)\//.exec(file)?.[1];
  expect(importsWhere((from, to) => ownerOf(from) && ownerOf(to) && ownerOf(from) !== ownerOf(to))).toEqual([]);
});

test('no import is part of a cycle', () => {
  const leadsTo = (start, goal) => {
    const reached = new Set([start]);
    for (const file of reached) for (const next of importsOf.get(file) ?? []) reached.add(next);
    return reached.has(goal);
  };
  expect(importsWhere((from, to) => leadsTo(to, from))).toEqual([]);
});
