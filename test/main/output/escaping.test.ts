import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { printable } from '../../../src/main/output/inert.js';
import { jsonDocument } from '../../../src/main/output/json.js';
import { markdownCode, markdownText } from '../../../src/main/output/markdown.js';
import { warn } from '../../../src/main/output/print.js';

describe('printable', () => {
  test.each([
    ['two\n::error::lines\r', 'two\\n::error::lines\\r'],
    ['\x1b[31mred\x07', '\\u001b[31mred\\u0007'],
    ['\x9b2J \u202egnp.js \u2028', '\\u009b2J \\u202egnp.js \\u2028'],
    ['café 日本語 👩‍💻', 'café 日本語 👩‍💻'],
  ])('%j', (text, shown) => {
    expect(printable(text)).toBe(shown);
  });
});

describe('Markdown', () => {
  test.each([
    ['a | b', 'a \\| b'],
    ['a \\| b', 'a \\\\\\| b'],
    ['<img src=x> &amp; `code`', '&lt;img src=x> &amp;amp; \\`code\\`'],
    ['![x](y) *a* ~b~ $c$', '!\\[x\\](y) \\*a\\* \\~b\\~ \\$c\\$'],
    ['::error::x ##[error]y', '\\::error::x ##\\[error\\]y'],
    ['__tests__/snake_case', '\\_\\_tests\\_\\_/snake_case'],
    ['see https://a.example or www.b.example', 'see https\\://a.example or www\\.b.example'],
    ['## title', '\\## title'],
    ['> quoted', '\\> quoted'],
    [' - item', ' \\- item'],
    ['12. item', '12\\. item'],
    ['===', '\\==='],
    ['-0.25', '-0.25'],
    ['12.5 # a - b', '12.5 # a - b'],
    ['--top 0', '--top 0'],
    ['100% of expects are "mock was called"; a && b', '100% of expects are "mock was called"; a && b'],
  ])('text %j', (text, shown) => {
    expect(markdownText(text)).toBe(shown);
  });

  test.each([
    ['__tests__/[id].test.ts', '`__tests__/[id].test.ts`'],
    ['##[error]a.ts', '##\\[error\\]a.ts'],
    ['a|b\n.ts', '`a\\|b\\n.ts`'],
    ['`a``.ts', '``` `a``.ts ```'],
    ['a\\|<b>', 'a\\\\\\|&lt;b>'],
  ])('code %j', (text, shown) => {
    expect(markdownCode(text)).toBe(shown);
  });
});

test('a warning holds no command for a CI log', () => {
  const stderr = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => stderr.mockRestore());
  warn('::error::a\n::error::b ##[error]c');
  expect(stderr.mock.calls).toEqual([['useless: ::error::a\\n::error::b ##\\u005berror]c']]);
});

describe('JSON', () => {
  const written = (value) => [...jsonDocument(value)].join('');

  test.each([[[]], [[{ a: [1, { b: null }] }, 2]], [{ summary: { files: 2 }, rows: [{ a: [] }, { b: 1 }], none: [] }]])(
    'the pieces of %j add up to ordinary indented JSON',
    (value) => {
      expect(written(value)).toBe(`${JSON.stringify(value, null, 2)}\n`);
    },
  );

  test('escapes the controls that JSON allows raw, without changing the value', () => {
    const json = written(['\x9b2J\x7f\u202e\n']);
    expect(json).toBe('[\n  "\\u009b2J\\u007f\\u202e\\n"\n]\n');
    expect(JSON.parse(json)).toEqual(['\x9b2J\x7f\u202e\n']);
  });

  test('holds no command for a CI log, and still means the same', () => {
    const rows = [{ name: '##[error]a \u009b2J' }];
    const text = written(rows);
    expect(text).not.toMatch(/##\[|\u009b/);
    expect(JSON.parse(text)).toEqual(rows);
  });
});
