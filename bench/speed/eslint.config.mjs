import parser from '@typescript-eslint/parser';
import vitest from '@vitest/eslint-plugin';
import { RULES } from './peers.mjs';

export default [
  {
    files: ['**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}'],
    languageOptions: { parser, parserOptions: { ecmaFeatures: { jsx: true } } },
    plugins: { vitest },
    rules: Object.fromEntries(RULES.map((rule) => [`vitest/${rule}`, 'warn'])),
  },
];
