// Writes a corpus of any size, and its manifest, for measuring how `useless corpus` scales.
// No two files are alike, so the cache of facts saves nothing. Usage: node bench/generate-corpus.mjs FOLDER REPOS
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// About the means of the public corpus.
const FILES_PER_REPO = 150;
const TESTS_PER_FILE = 10;

const range = (length) => Array.from({ length }, (_, i) => i);

const CHECKS = [
  (call, n) => `expect(${call}).toEqual({ id: ${n}, label: 'item ${n}' });`,
  (call) => `expect(${call}).toBeDefined();`,
  (call, n) => `expect(${call}.id).toBe(${n});\n    expect(notify).toHaveBeenCalledWith(${n});`,
];

function sourceOf(name) {
  return `export function ${name}(id, notify) {\n  notify(id);\n  return { id, label: 'item ' + id };\n}\n`;
}

function testsOf(name) {
  const tests = range(TESTS_PER_FILE).map(
    (n) => `  it('${name} makes item ${n}', () => {
    const notify = vi.fn();
    ${CHECKS[n % CHECKS.length](`${name}(${n}, notify)`, n)}
  });
`,
  );
  return `import { describe, expect, it, vi } from 'vitest';
import { ${name} } from '../src/${name}.js';

describe('${name}', () => {
${tests.join('\n')}});
`;
}

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const [folder, count] = process.argv.slice(2);
if (!(Number(count) > 0)) {
  console.error('Usage: node bench/generate-corpus.mjs FOLDER REPOS');
  process.exit(2);
}

const repos = range(Number(count)).map((r) => ({ name: `repo${r}`, path: `repo${r}` }));
for (const { name: repo } of repos) {
  for (const name of range(FILES_PER_REPO).map((f) => `${repo}Unit${f}`)) {
    write(join(folder, repo, 'src', `${name}.ts`), sourceOf(name));
    write(join(folder, repo, 'test', `${name}.test.ts`), testsOf(name));
  }
}
write(join(folder, 'corpus.json'), JSON.stringify({ repos }));
