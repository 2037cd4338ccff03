// Compiles src to dist, copies the SQL and the grammars with their licences, and bundles the entry points and the page.
// Last it writes versions.json, whose hashes tell whether a stored database was written by a different build.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { bundleCommand, bundlePage } from './bundle.mjs';

const GRAMMARS = [
  'tree-sitter-javascript/tree-sitter-javascript.wasm',
  'tree-sitter-typescript/tree-sitter-typescript.wasm',
  'tree-sitter-typescript/tree-sitter-tsx.wasm',
  'tree-sitter-python/tree-sitter-python.wasm',
  'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm',
];
const PAGE = join('src', 'main', 'html', 'browser');

for (const folder of ['dist', 'grammars']) rmSync(folder, { recursive: true, force: true });

const compiler = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
cpSync('src', 'dist', { recursive: true, filter: (path) => !path.endsWith('.ts') && path !== PAGE });

for (const grammar of GRAMMARS) {
  cpSync(`node_modules/${grammar}`, `grammars/${basename(grammar)}`);
  cpSync(`node_modules/${dirname(grammar)}/LICENSE`, `grammars/${dirname(grammar)}.LICENSE`);
}

if (compiler.status !== 0) process.exit(1);
await bundleCommand();
await bundlePage(PAGE, 'dist/main/html');

const { bin, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const extractor = digestOf(['dist/worker', 'dist/shared', 'grammars'], dependencies);
writeFileSync('dist/versions.json', JSON.stringify({ extractor, build: digestOf(['dist'], extractor) }));

chmodSync(bin.useless, 0o755);

function digestOf(folders, salt) {
  const digest = createHash('sha256').update(JSON.stringify(salt));
  for (const folder of folders) {
    const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(js|json|sql|scm|wasm)$/.test(file));
    for (const file of files.sort()) digest.update(readFileSync(`${folder}/${file}`));
  }
  return digest.digest('hex').slice(0, 16);
}
