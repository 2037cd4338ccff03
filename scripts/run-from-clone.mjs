#!/usr/bin/env node
// Runs useless from pre-commit's clone of this repository, and builds that clone on first use.
// `language: node` cannot: it runs `npm install --global` on a git URL, which leaves out the compiler.
import { execSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';

const clone = new URL('..', import.meta.url);
// An interrupted build leaves part of dist behind.
const finished = new URL('dist/.finished', clone);

if (!existsSync(finished)) {
  console.error('useless: building the hook, which happens once.');
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: clone });
  execSync('npm run build', { cwd: clone });
  writeFileSync(finished, '');
}
await import('../dist/main/cli.js');
