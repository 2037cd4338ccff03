// Loading a module costs Node about a millisecond, and a scan would need some four hundred. So the command and the
// parsing thread are bundled with the packages that they use. The library stays as tsc wrote it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative, resolve } from 'node:path';
import { build } from 'rolldown';

const BUNDLE = resolve('dist/bundle');
const COMMAND = 'dist/main/cli.js';

/** These load a binary from beside their own files. */
const WITH_BINARY = ['@duckdb/node-bindings', 'oxc-resolver', 'web-tree-sitter', '@napi-rs/nice'];
/** Our modules `require` these on first use. In a bundle, every run would pay for reading them. */
const REQUIRED_LATE = ['@babel/parser', 'flow-remove-types', 'yaml'];

/** CommonJS, because Node loads it faster than ES modules, and piscina can then `require` the thread. */
export async function bundleCommand() {
  const piscina = dirname(createRequire(import.meta.url).resolve('piscina'));
  const built = await Promise.all([
    bundle({ cli: COMMAND }),
    bundle({ thread: 'dist/worker/thread.js' }),
    // Piscina starts each thread with the `worker.js` that lies beside it.
    bundle({ worker: `${piscina}/worker.js` }),
  ]);
  const modules = built.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds));
  writeFileSync(`${BUNDLE}/LICENSES.txt`, licencesOf(modules));
  writeFileSync(`${BUNDLE}/package.json`, '{ "type": "commonjs" }\n');
  writeFileSync(
    COMMAND,
    "#!/usr/bin/env node\nimport { createRequire } from 'node:module';\ncreateRequire(import.meta.url)('../bundle/cli.js');\n",
  );
}

function bundle(input) {
  return build({
    input,
    platform: 'node',
    external: [...WITH_BINARY, ...REQUIRED_LATE],
    plugins: [{ name: 'keep-locations', transform: keepLocation }],
    output: {
      dir: BUNDLE,
      format: 'cjs',
      comments: false,
      dynamicImportInCjs: false,
      chunkFileNames: 'chunk-[name]-[hash].js',
    },
  });
}

/** Our modules find their SQL, grammars and threads from where tsc put them. */
function keepLocation(code, id) {
  if (id.includes('node_modules', process.cwd().length)) return null;
  const original = JSON.stringify(relative(BUNDLE, id).replaceAll('\\', '/'));
  return code.replace(/(?<=[ (])import\.meta\.url/g, `new URL(${original}, import.meta.url).href`);
}

/** The licence text of each package that has a module among `modules`. */
function licencesOf(modules) {
  const folders = modules.flatMap((id) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(id) ?? []);
  const texts = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`))].join('\n\n');
  });
  return texts.join(`\n${'-'.repeat(80)}\n`);
}

/** Builds the one script and the one style sheet that the HTML report inlines. */
export async function bundlePage(source, out) {
  await build({ input: `${source}/main.ts`, platform: 'browser', output: { file: `${out}/page.js`, comments: false } });
  const sheets = readdirSync(source).filter((name) => name.endsWith('.css'));
  writeFileSync(`${out}/page.css`, Buffer.concat(sheets.sort().map((name) => readFileSync(`${source}/${name}`))));
}
