import { describe, expect, it } from 'vitest';
import { openCheckout } from '../../src/main/checkout/checkout.js';
import { linkFiles } from '../../src/main/pipeline/link/link.js';
import { Module } from '../../src/main/pipeline/link/module.js';
import { helpersOf, within } from '../../src/main/pipeline/link/reach.js';
import { extractFacts, prepareFor } from '../../src/worker/extract.js';
import { makeRepo } from '../support/repo.js';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

async function factsOf(path: string, text: string) {
  await prepareFor(path);
  return extractFacts(path, text, { testSide: /test/i.test(path) });
}

describe('a variable with many values', () => {
  const step = (index: number) => `x = next(x, ${index}); expect(x).toBe(${index});`;

  it.each([
    ['one test', (count: number) => `let x; it('a', () => { ${lines(count, step)} });`],
    ['a hook', (count: number) => `let x; beforeEach(() => { ${lines(count, step)} }); it('a', () => x);`],
    ['a test each', (count: number) => `let x; ${lines(count, (index) => `it('a', () => { ${step(index)} });`)}`],
    ['a callback', (count: number) => `function run(x) { return () => { ${lines(count, step)} }; }`],
  ])('has references in proportion to its writes in %s', async (_, source) => {
    const few = await factsOf('a.test.js', source(100));
    const many = await factsOf('a.test.js', source(400));
    expect(many.references.length / few.references.length).toBeCloseTo(4, 0);
  });

  it.each([
    ['expect(total()).toBe(1)', 1],
    ['total()', 0],
  ])('leads a late call to a distant value that runs %s', async (body, assertions) => {
    const facts = await factsOf(
      'a.test.js',
      `let run;
      beforeEach(() => { run = () => ${body}; });
      function reset() { ${lines(50, (index) => `run = ${index};`)} }
      it('a', () => { ${lines(50, () => 'log(run);')} run(); });`,
    );
    const reached = helpersOf(new Module('a.test.js', facts), facts.blocks.at(-1));
    expect(reached.flatMap(({ definition }) => within(facts.assertions, definition))).toHaveLength(assertions);
  });

  it('registers a test through a wrapper that is found after its first call', async () => {
    const { blocks } = await factsOf(
      'a.test.js',
      `let run; ${lines(50, (index) => `run = ${index};`)}
      run('wrapped', () => {});
      run = (title, body) => it(title, body);`,
    );
    expect(blocks.map(({ title }) => title)).toEqual(['wrapped']);
  });

  it.each([
    [
      'a.test.js',
      `import fs from 'fs'; it('a', () => { let x = fs.readFileSync('src/a.js');`,
      'x = x.trim();',
      'expect(x).toContain("a") })',
    ],
    ['test_a.py', `def test_a():\n  x = open('src/a.py').read()`, '  x = x.strip()', '  assert "a" in x'],
    [
      'ATests.swift',
      'class ATests: XCTestCase { func testA() { var x = String(contentsOfFile: "Sources/A.swift")',
      'x = x.lowercased()',
      'XCTAssertTrue(x.contains("a")) } }',
    ],
  ])('is traced to the source file that it starts from in %s', async (path, start, write, end) => {
    const { assertions } = await factsOf(path, [start, lines(300, () => write), end].join('\n'));
    expect(assertions.map(({ text }) => text)).toEqual(['source']);
  });
});

describe('a wide barrel', () => {
  const homesOf = (module: Module, name: string) => {
    const id = module.facts.targets.findIndex((target) => target.kind === 'import' && target.name === name);
    return module.resolve(id).map((declared) => declared.module.path);
  };

  it('leads each name to its module, through cycles and past hidden exports', async () => {
    const names = [...Array.from({ length: 60 }, (_, index) => `f${index}`), 'shadowed', 'twice', 'absent'];
    const files = {
      ...Object.fromEntries(
        names
          .slice(0, 60)
          .map((name) => [`src/${name}.js`, `export * from './index.js'; export function ${name}() {}`]),
      ),
      'src/index.js': [...names.slice(0, 60), 'outer', 'other']
        .map((name) => `export * from './${name}.js';`)
        .join('\n'),
      'src/outer.js': `export * from './inner.js'; export function shadowed() {}`,
      'src/inner.js': 'export function shadowed() {} export function twice() {}',
      'src/other.js': 'export function twice() {}',
      'test/a.test.js': `import { ${names} } from '../src/index.js'; it('a', () => { ${names.map((name) => `${name}()`)} });`,
    };
    const checkout = await openCheckout(makeRepo(files).root);
    const [{ module }] = await linkFiles(checkout, ['test/a.test.js'], (path) => factsOf(path, files[path]));
    expect(names.map((name) => homesOf(module, name))).toEqual([
      ...names.slice(0, 60).map((name) => [`src/${name}.js`]),
      ['src/outer.js'],
      ['src/inner.js', 'src/other.js'],
      [],
    ]);
  });

  it('finds a module that is linked after the first look-up', async () => {
    const open = async (path: string, text: string) => new Module(path, await factsOf(path, text));
    const test = await open('a.test.js', `import { early, late } from './outer.js'; early(); late();`);
    const outer = await open('outer.js', `export * from './inner.js';`);
    const inner = await open('inner.js', `export * from './late.js'; export function early() {}`);
    test.imports.set('./outer.js', outer);
    outer.imports.set('./inner.js', inner);
    expect(homesOf(test, 'early')).toEqual(['inner.js']);
    inner.imports.set('./late.js', await open('late.js', 'export function late() {}'));
    expect(homesOf(test, 'late')).toEqual(['late.js']);
  });
});
