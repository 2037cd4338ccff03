// Loading a module costs Node about a millisecond, and a scan needs some three hundred. So the two entry points, the
// command and the parsing thread, are replaced by bundles of our own modules. The library stays as tsc wrote it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { build } from 'rolldown';

const DUCKDB = '@duckdb/node-api';

export async function bundle(entry) {
  const dir = resolve(dirname(entry));
  await build({
    input: entry,
    platform: 'node',
    plugins: [keepLocations(dir), leavePackagesOut],
    output: { dir, chunkFileNames: 'chunk-[name]-[hash].js' },
  });
}

/** Builds the one script and the one style sheet that the HTML report inlines. */
export async function bundlePage(source, out) {
  await build({ input: `${source}/main.ts`, platform: 'browser', output: { file: `${out}/page.js`, comments: false } });
  const sheets = readdirSync(source).filter((name) => name.endsWith('.css'));
  writeFileSync(`${out}/page.css`, Buffer.concat(sheets.sort().map((name) => readFileSync(`${source}/${name}`))));
}

/** Modules find their SQL, grammars and threads from where tsc put them. */
function keepLocations(dir) {
  const transform = (code, id) => {
    const original = JSON.stringify(`./${relative(dir, id).replaceAll('\\', '/')}`);
    return code.replaceAll('import.meta.url', `new URL(${original}, import.meta.url).href`);
  };
  return { name: 'keep-locations', transform };
}

/** DuckDB's client is required, since importing it makes Node read each of its CommonJS files twice. */
const leavePackagesOut = {
  name: 'leave-packages-out',
  resolveId(specifier, importer) {
    if (specifier === DUCKDB && !importer.startsWith('\0')) return '\0duckdb.cjs';
    return importer && !/^[.\0]/.test(specifier) ? { id: specifier, external: true } : null;
  },
  load: (id) => (id === '\0duckdb.cjs' ? `module.exports = require('${DUCKDB}');` : null),
};
