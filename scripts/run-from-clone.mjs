#!/usr/bin/env node
// Runs useless from the copy of this repository that pre-commit or GitHub Actions made, and builds it on first use.
// pre-commit's `language: node` cannot: it runs `npm install --global` on a git URL, which leaves out the compiler.
import { execSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';

const clone = new URL('..', import.meta.url);
// An interrupted build leaves part of dist behind.
const finished = new URL('dist/.finished', clone);

if (!existsSync(finished)) {
  console.error('useless: building from source, which happens once.');
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: clone });
  execSync('npm run build', { cwd: clone });
  writeFileSync(finished, '');
}
await import('../dist/main/cli.js');
