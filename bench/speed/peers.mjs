import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const RULES = [
  'expect-expect',
  'valid-expect',
  'no-focused-tests',
  'no-disabled-tests',
  'no-conditional-expect',
];

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export function versionOf(name) {
  return JSON.parse(readFileSync(here(`node_modules/${name}/package.json`), 'utf8')).version;
}

/** Each peer's arguments for Node, which the files follow, and how many tests its report accuses of asserting nothing. */
export const PEERS = {
  oxlint: {
    args: [
      here('node_modules/oxlint/bin/oxlint'),
      '--config',
      here('oxlint.json'),
      '--disable-nested-config',
      '--no-ignore',
      '--format',
      'json',
    ],
    accused: ({ diagnostics }) => diagnostics.filter(({ code }) => code?.includes('expect-expect')).length,
  },
  ESLint: {
    args: [
      here('node_modules/eslint/bin/eslint.js'),
      '--config',
      here('eslint.config.mjs'),
      '--no-inline-config',
      '--format',
      'json',
    ],
    accused: (files) =>
      files.flatMap(({ messages }) => messages).filter(({ ruleId }) => ruleId?.endsWith('expect-expect')).length,
  },
};
