import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { auditRepo } from '../../src/main/pipeline/repo.js';
import { extractFacts, initAst } from '../../src/worker/extract.js';
import { makeRepo } from '../support/repo.js';
import { seeded } from '../support/seeded.js';

const FIXTURES = fileURLToPath(new URL('../fixtures/', import.meta.url));

function sourcesIn(folder, extension) {
  const paths = readdirSync(FIXTURES + folder, { recursive: true }).filter((path) => extension.test(path));
  return paths.sort().map((path) => [path, readFileSync(`${FIXTURES}${folder}/${path}`, 'utf8')]);
}

beforeAll(initAst);

describe.each([
  ['JavaScript', /\.[cm]?[jt]sx?$/, true],
  ['JavaScript as text', /\.[cm]?[jt]sx?$/, false],
  ['Python', /\.py$/, true],
  ['C#', /\.cs$/, true],
  ['Swift', /\.swift$/, true],
])('%s', (_, extension, ast) => {
  it('locates every fact inside truncated and spliced source', () => {
    const below = seeded(1);
    const sources = sourcesIn('.', extension);
    const misplaced = [];
    for (let round = 0; round < 80; round++) {
      const [file, head] = sources[below(sources.length)];
      const [, tail] = sources[below(sources.length)];
      const text = head.slice(0, below(head.length)) + (round % 2 ? tail.slice(below(tail.length)) : '');
      const { blocks, assertions, flaws, definitions } = extractFacts(file, text, { ast });
      const facts = [...blocks, ...assertions, ...flaws, ...definitions];
      misplaced.push(
        ...facts.filter(({ start, end, line }) => !(start >= 0 && start <= end && end <= text.length && line >= 1)),
      );
    }
    expect(misplaced).toEqual([]);
  });
});

it('finds the same whatever the comments and the line ends', async () => {
  const below = seeded(2);
  const sources = sourcesIn('rules', /\.(?:[cm]?[jt]sx?|py|cs|swift)$/);
  const commented = sources.map(([path, text]) => {
    const comment = `${path.endsWith('.py') ? '#' : '//'} assert expect(x).toBe(x) "it's" }) XCTFail() throw`;
    const lines = text
      .split('\n')
      .map((line) => (/(?<!cant-fail-ok)[{(;:),]$/.test(line) && below(2) ? `${line} ${comment}` : line));
    return [path, lines.join(below(2) ? '\r\n' : '\n')];
  });
  const findingsOf = async (files) => {
    const { findings } = await auditRepo({ root: makeRepo(Object.fromEntries(files)).root });
    return findings.map(({ file, line, rule, gates }) => `${file}:${line} ${rule} ${gates}`);
  };
  const plain = await findingsOf(sources);
  expect(plain.length).toBeGreaterThan(60);
  expect(await findingsOf(commented)).toEqual(plain);
});

it.each([
  ['a.test.js', true, (chain) => `it('a', () => x${chain});`],
  ['a.test.js', false, (chain) => `it('a', () => x${chain});`],
  ['test_a.py', true, (chain) => `def test_a():\n    x${chain}\n`],
  ['ATests.cs', true, (chain) => `class ATests { [Fact] public void A() { x${chain}; } }`],
])('reads a long chain in %s (grammar: %s), and refuses one past the limit', (file, ast, source) => {
  expect(extractFacts(file, source('.a()'.repeat(500)), { ast }).blocks.at(-1).kind).toBe('test');
  expect(() => extractFacts(file, source('.a()'.repeat(5000)), { ast })).toThrow('nested more than 3000 levels');
});
