// Each fixture is real source, named after the kind of fact that it is about: `blocks.ava.js`.
// A line that ends in `want: …` must have exactly those facts, and any other line none.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { extractFacts, initAst } from '../../src/worker/extract.js';

const FIXTURES = fileURLToPath(new URL('../fixtures/facts/', import.meta.url));

const label = (...words) => words.filter(Boolean).join(' ');
const TOPICS = {
  blocks: ({ blocks }) =>
    blocks
      .filter(({ via }) => via?.presumed !== false)
      .map((b) => [
        b.line,
        label(b.kind, b.skipped && 'skipped', b.focused && 'focused', b.cases !== 1 && `x${b.cases ?? '?'}`),
      ]),
  titles: ({ blocks }) => blocks.map((b) => [b.line, label(b.title, b.titlePattern && `/${b.titlePattern}/`)]),
  assertions: ({ assertions }) =>
    assertions.map((a) => [a.line, label(a.negated && 'not', a.kind, a.call, a.weak && 'weak')]),
  pins: ({ assertions }) => assertions.filter(({ pin }) => pin).map((a) => [a.line, a.pin]),
  text: ({ assertions }) => assertions.filter(({ text }) => text).map((a) => [a.line, a.text]),
  flaws: ({ assertions, flaws }) => [
    ...assertions.filter(({ flaw }) => flaw).map((a) => [a.line, a.flaw.rule]),
    ...flaws.map((flaw) => [flaw.line, `${flaw.rule} disables ${flaw.disables}`]),
  ],
  selfComparisons: ({ assertions }) =>
    assertions.filter((a) => a.selfComparison).map((a) => [a.line, a.selfComparison]),
  mocks: ({ mocks }) => mocks.map((mock) => [mock.line, mock.kind]),
  effects: ({ effects }) => effects.map((effect) => [effect.line, effect.kind]),
  gates: ({ gates }) => gates.map((gate) => [gate.line, label(gate.on, gate.suite && 'suite')]),
};

function found(file, text, ast) {
  const facts = extractFacts(file, text, { ast });
  const topic = TOPICS[file.split(/[\\/]/).at(-1).split('.')[0]];
  const byLine = {};
  for (const [line, tag] of topic(facts)) byLine[line] = byLine[line] ? `${byLine[line]}, ${tag}` : tag;
  return byLine;
}

function wanted(text) {
  const lines = text.split('\n').map((line, index) => [index + 1, /(?:\/\/|#) want: (.*)$/.exec(line)?.[1]]);
  return Object.fromEntries(lines.filter(([, want]) => want));
}

beforeAll(initAst);

describe.each(readdirSync(FIXTURES, { recursive: true }).filter((path) => path.includes('.')))('%s', (file) => {
  const text = readFileSync(FIXTURES + file, 'utf8');

  it('has the facts that it names', () => {
    expect(found(file, text, true)).toEqual(wanted(text));
  });

  it('has them without a grammar, and as Windows saves it', () => {
    expect(found(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`, false)).toEqual(wanted(text));
  });
});
