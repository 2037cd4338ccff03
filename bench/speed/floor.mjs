// The least that reading the files can cost: one bare parse of each, on the pool that the product uses.
// Usage: node floor.mjs list.json
import { readFileSync } from 'node:fs';
import { withPool } from '../../dist/main/pipeline/pool.js';

const files = JSON.parse(readFileSync(process.argv[2], 'utf8'));
await withPool({ entry: new URL('floor-thread.mjs', import.meta.url) }, (parse) =>
  Promise.all(files.map((file) => parse({ file, text: readFileSync(file, 'utf8') }))),
);
