import { readFileSync } from 'node:fs';

/** Digests that the build takes of its own output, so that nobody has to remember to raise them. */
interface Versions {
  /** Of the worker's code and the grammars: what facts depend on. */
  extractor: string;
  /** Of all code and SQL: what stored rows depend on. */
  build: string;
}

export const VERSIONS: Versions = JSON.parse(
  readFileSync(new URL('../../dist/versions.json', import.meta.url), 'utf8'),
);
