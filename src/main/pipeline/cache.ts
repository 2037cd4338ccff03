import { hash } from 'node:crypto';
import { basename, extname } from 'node:path';
import type { UsedFacts } from '../../shared/records.js';
import { VERSIONS } from '../../store/index.js';
import type { Task } from '../../worker/thread.js';
import type { Extract } from './pool.js';

/** Parses only what `stored` lacks. `used` fills as it goes, and is what the store should keep afterwards. */
export function withCache(parse: Extract, stored: ReadonlyMap<string, string>): { extract: Extract; used: UsedFacts } {
  const used: UsedFacts = { kept: new Set(), added: new Map() };
  const extract = async (task: Task) => {
    const key = keyOf(task);
    if (stored.has(key)) used.kept.add(key);
    else if (!used.added.has(key)) used.added.set(key, await parse(task));
    return (stored.get(key) ?? used.added.get(key)) as string;
  };
  return { extract, used };
}

/** All that facts depend on. A file's folder is not among it, so a moved file is not parsed again. */
function keyOf({ file, text, options }: Task): string {
  // pytest collects by a file's name, so in Python all of that counts. A `test-d.ts` is compiled and never run.
  const kind = /\.py$|-d\.\w+$/i.test(file) ? basename(file) : extname(file);
  return hash('sha256', JSON.stringify([VERSIONS.extractor, kind, options]) + text, 'base64url');
}
