import { join } from 'node:path';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { readInput, readJsonInput } from '../../../src/main/system/read-input.js';
import { InputError } from '../../../src/shared/errors.js';
import { makeRepo } from '../../support/repo.js';

const schema = z.object({ weights: z.object({ cost: z.number() }) });

function read(content: string | Uint8Array) {
  return readJsonInput(join(makeRepo({ 'é w.json': content }, { git: false }).root, 'é w.json'), 'config', schema);
}

it('reads JSON as Windows saves it', () => {
  expect(read('\uFEFF{\r\n"weights": {"cost": 1}}\r\n')).toEqual({ weights: { cost: 1 } });
});

it.each([
  ['is empty', ' \n'],
  ['is not valid JSON', '{"a":\n\u001b[31m\n}'],
  ['is malformed at weights.cost: .*expected number', '{"weights": {"cost": "1"}}'],
  ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le')],
])('says in one line: %s', (cause, content) => {
  expect(() => read(content)).toThrow(InputError);
  expect(() => read(content)).toThrow(new RegExp(`^\\P{Cc}*config .*é w.json.*${cause}\\P{Cc}*$`, 'u'));
});

it('names a missing file and a folder', () => {
  const { root } = makeRepo({}, { git: false });
  expect(() => readInput(join(root, 'x'), 'config')).toThrow(
    `cannot read the config ${root}/x: no such file or directory.`,
  );
  expect(() => readInput(root, 'config')).toThrow('it is a folder, not a file');
});
