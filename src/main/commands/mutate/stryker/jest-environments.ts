/**
 * Stryker learns which Jest test is running through the test environment. A file that names its own environment in a
 * docblock escapes that, and stops the run, so in the copy it is given the same one with Stryker's hooks mixed in.
 */
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { WorkingCopy } from '../working-copy.js';
import { testFilesOf } from './files.js';
import type { Installed } from './project.js';

const PRAGMA = /(@jest-environment[ \t]+)(?!@stryker-mutator)([^\s*]+)/;

export function hookJestEnvironments(copy: WorkingCopy, plugin: Installed): void {
  const mixin = createRequire(join(plugin.folder, 'package.json')).resolve('@stryker-mutator/jest-runner');
  for (const file of testFilesOf(copy.checkout)) {
    const text = readFileSync(join(copy.checkout.root, file), 'utf8');
    const environment = PRAGMA.exec(text)?.[2];
    if (!environment) continue;
    const hooked = join(copy.state, `environment-${hash('sha256', environment).slice(0, 12)}.cjs`);
    writeFileSync(hooked, hookedEnvironment(environment, mixin, copy.root));
    copy.write(
      file,
      text.replace(PRAGMA, (_, pragma) => pragma + hooked),
    );
  }
}

/** Like Jest, it tries the name with the prefix first. */
function hookedEnvironment(name: string, mixin: string, root: string): string {
  return `const [name, mixin, root] = ${JSON.stringify([name, mixin, root])};
const find = (request) => require.resolve(request, { paths: [root] });
let path;
try { path = find('jest-environment-' + name); } catch { path = find(name); }
const loaded = require(path);
module.exports = require(mixin).mixinJestEnvironment(loaded.default ?? loaded);
`;
}
