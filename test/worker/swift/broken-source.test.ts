import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { extractFacts } from '../../../src/worker/extract.js';

const FOLDER = new URL('../../fixtures/facts/swift/', import.meta.url);
const SAMPLES = readdirSync(FOLDER).map((name) => readFileSync(new URL(name, FOLDER), 'utf8'));
const errorsIn = (text: string) => extractFacts('ShopTests.swift', text).syntaxErrors;

it('finds no error in valid code', () => {
  expect(SAMPLES.flatMap(errorsIn)).toEqual([]);
});

it('gives facts within the text, wherever a stretch of it is cut out', () => {
  const texts = SAMPLES.flatMap((text) =>
    Array.from({ length: 20 }, (_, turn) => {
      const at = (turn * 7919) % text.length;
      return text.slice(0, at) + text.slice(at + 1 + turn * 3);
    }),
  );
  const strays = texts.flatMap((text) => {
    const { blocks, assertions, definitions } = extractFacts('ShopTests.swift', text);
    return [...blocks, ...assertions, ...definitions].filter(({ start, end }) => !(start < end && end <= text.length));
  });
  expect(strays).toEqual([]);
});

it('confines an unclosed bracket to its test', () => {
  const text = 'class ShopTests: XCTestCase {\nfunc testA() { pay(\n}\nfunc testB() { pay() }\n}';
  expect(extractFacts('ShopTests.swift', text)).toMatchObject({
    syntaxErrors: [{ line: 2, endLine: 3 }],
    blocks: [{ title: 'ShopTests' }, { title: 'testA' }, { title: 'testB' }],
  });
});

it('reports brackets that nest beyond reason', () => {
  expect(errorsIn('{'.repeat(20_000))[0]).toMatchObject({ line: 1 });
});
