import { expect, test } from 'vitest';
import { parseReply } from '../../../../src/main/commands/read/reply.js';
import { consensusOf } from '../../../../src/main/commands/read/result.js';
import { REPLY_FORMAT } from '../../../../src/main/commands/read/rubric.js';
import { RUNNERS } from '../../../../src/main/commands/read/runners.js';
import { read } from './stand-ins.js';

const READ = read(70, 'fold', { notes: 'A "}" and a {, and ```.' });
const json = JSON.stringify(READ);

test.each([
  ['nothing', json],
  ['a code fence', `\`\`\`json\r\n${JSON.stringify(READ, null, 2)}\r\n\`\`\``],
  ['prose with stray braces and quotes', `The "mock { a: 1 } and {"b" too.\n${json}\nSee {"x": 1} }.`],
  ['a draft before it', `${JSON.stringify(read(5))} No, rather: ${json}`],
  ['a wrapper', `{"answer": ${json}}`],
  ['a flood before it', `${'{"a":'.repeat(500)}${'x'.repeat(1e6)}${json}`],
])('a read is found with %s around it', (_, reply) => {
  expect(parseReply(reply)).toEqual({ read: READ });
});

test('a line break inside a string does not cost the read', () => {
  expect(parseReply(JSON.stringify(read()).replace('A bug', 'A\nbug'))).toEqual({ read: read() });
});

test('notes may be left out, and fields that were not asked for are dropped', () => {
  expect(parseReply(JSON.stringify({ ...read(), notes: undefined, file: 'x' }))).toEqual({ read: read() });
});

test.each([
  [' \n', 'it is empty'],
  ['I cannot help.', 'no JSON object'],
  [json.slice(0, -9), 'no JSON object'],
  [REPLY_FORMAT, 'no JSON object'],
  [JSON.stringify(read(101)), 'rating: '],
  [JSON.stringify(read('high')), 'rating: '],
  [JSON.stringify(read(5, 'burn')), 'verdict: '],
  [JSON.stringify(read(5, 'keep', { bug: undefined })), 'bug: '],
])('%j is malformed: %s', (reply, fault) => {
  expect(parseReply(reply)).toEqual({ fault: expect.stringContaining(fault) });
});

test.each([
  ['', null, null, false],
  ['90 delete', 90, 'delete', false],
  ['10 keep, 39 keep', 24.5, 'keep', false],
  ['10 keep, 40 keep', 25, 'keep', true],
  ['9 keep, 100 fold, 20 fold', 20, 'fold', true],
  ['50 delete, 50 fold', 50, 'investigate', true],
  ['50 delete, 50 fold, 50 keep', 50, 'investigate', true],
  ['50 delete, 50 fold, 50 keep, 50 keep', 50, 'keep', true],
])('the reads "%s" give %s and %s', (reads, rating, verdict, disagree) => {
  const given = [...reads.matchAll(/(\d+) (\w+)/g)].map((match) => read(Number(match[1]), match[2]));
  expect(consensusOf(given)).toEqual({ rating, verdict, disagree });
});

test("claude's verbose list of messages gives its result, and an error without one is named", () => {
  const { extract } = RUNNERS.claude();
  expect(extract('[{"type": "system"},\n{"type": "result", "is_error": false, "result": "Hi"}]')).toBe('Hi');
  expect(() => extract('{"type":"result","subtype":"error_max_turns","is_error":true}')).toThrow('error_max_turns');
});

test('an error of codex counts when no reply follows it', () => {
  expect(() => RUNNERS.codex().extract('banner\n{"type":"error","message":"No quota"}\n')).toThrow('No quota');
});
