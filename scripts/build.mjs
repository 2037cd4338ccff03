// Compiles src to dist, then copies in what tsc leaves behind: the SQL, and the grammars with their licences.
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const GRAMMARS = [
  'tree-sitter-javascript/tree-sitter-javascript.wasm',
  'tree-sitter-typescript/tree-sitter-typescript.wasm',
  'tree-sitter-typescript/tree-sitter-tsx.wasm',
  'tree-sitter-python/tree-sitter-python.wasm',
  'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm',
];

for (const folder of ['dist', 'grammars']) rmSync(folder, { recursive: true, force: true });

const compiler = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
cpSync('src', 'dist', { recursive: true, filter: (path) => !path.endsWith('.ts') });

for (const grammar of GRAMMARS) {
  cpSync(`node_modules/${grammar}`, `grammars/${basename(grammar)}`);
  cpSync(`node_modules/${dirname(grammar)}/LICENSE`, `grammars/${dirname(grammar)}.LICENSE`);
}

if (compiler.status !== 0) process.exit(1);
chmodSync(JSON.parse(readFileSync('package.json', 'utf8')).bin.useless, 0o755);
