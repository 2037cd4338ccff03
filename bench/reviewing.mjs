// What the two measurements of `useless review` share: a clone that may be edited, and a review of it in this process.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reviewChange } from '../dist/main/pipeline/review/review.js';
import { openStore } from '../dist/store/index.js';

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });

/** Hands `work` a temporary clone of one checkout of `USELESS_CORPUS`. */
export async function withClone(repo, work) {
  const root = mkdtempSync(join(tmpdir(), 'useless-review-'));
  try {
    git(root, 'clone', '--quiet', '--shared', '--no-checkout', join(process.env.USELESS_CORPUS, repo), '.');
    checkOut(root, 'HEAD');
    return await work(root);
  } finally {
    rmSync(root, { recursive: true });
  }
}

/** A mirror may lack its largest files, which git reports as an error after it has written all the others. */
export function checkOut(root, commit) {
  try {
    execFileSync('git', ['checkout', '--quiet', '--force', '--detach', commit], { cwd: root, stdio: 'pipe' });
  } catch (error) {
    if (!/unable to read/.test(error.stderr)) throw error;
  }
}

export async function review(extract, root, base) {
  const opening = openStore();
  try {
    return await reviewChange(extract, opening, { root, base, patterns: [], ast: true });
  } finally {
    await (await opening).close();
  }
}
