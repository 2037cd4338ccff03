import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import manifest from '../package.json' with { type: 'json' };
import { makeProject } from './main/commands/mutate/project.js';
import { standIns } from './main/commands/read/stand-ins.js';

const SKILL = readFileSync(new URL('../skills/useless-tests/SKILL.md', import.meta.url), 'utf8');

/** Those on lines of their own, and any in a sentence. */
const COMMANDS = [...SKILL.matchAll(/(?:^|`)useless ([^`\n]+)/gm)].map(([, args]) => args);

test('the skill ships, under the name of its folder', () => {
  expect(manifest.files).toContain('skills');
  expect(parse(SKILL.split('---\n')[1])).toEqual({
    name: 'useless-tests',
    description: expect.stringContaining('Use when'),
  });
});

test('each command of the skill works, in the order shown', { timeout: 600_000 }, async () => {
  const { useless, calls, allow } = standIns();
  // Stryker ends its workers with it.
  allow('ps');
  const repo = makeProject({
    'src/cart.js': 'export const total = (price, count) => price * count;\n',
    'test/cart.test.js': `import { expect, test } from 'vitest';
import { total } from '../src/cart.js';

test('multiplies', () => expect(total(3, 4)).toBe(12));
test('is free when empty', () => { total(3, 0); });
`,
  });
  repo.write({
    'test/new.test.js': `import { expect, test } from 'vitest';
import { total } from '../src/cart.js';

test('is new', () => expect(total(5, 7)).toBe(35));
`,
  });

  const printed = [];
  for (const command of COMMANDS) {
    const { status, stdout, stderr } = await useless(repo.root, ...command.split(' '));
    expect(status, `useless ${command}\n${stderr}`).toBe(0);
    printed.push(stdout);
  }
  const outputOf = (start) => printed[COMMANDS.findLastIndex((command) => command.startsWith(start))];
  expect(printed[COMMANDS.indexOf('audit')]).toContain('test/cart.test.js:5  zero-assertion');
  expect(outputOf('read')).toContain('2 of 2 files read · 6 reads');
  expect(calls()).toHaveLength(6);
  expect(outputOf('scan')).toContain('(1 killed, 0 survived)');
  expect(outputOf('explain')).toContain('multiplies');
  // The last command passed only because of the baseline.
  expect((await useless(repo.root, 'audit', '--check')).status).toBe(1);
});
