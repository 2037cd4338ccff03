import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, onTestFinished, TestRunner } from 'vitest';

export type Files = Record<string, string | Uint8Array>;

export interface Repo {
  /** Absolute, with symlinks resolved. */
  root: string;
  write(files: Files): void;
  remove(path: string): void;
  /** Runs git in the folder and returns its trimmed output. */
  git(...args: string[]): string;
  /** Commits everything and returns the commit's hash. */
  commit(message?: string): string;
}

const GIT_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

const madeOutsideTests: string[] = [];
const removeTree = (path: string) => rmSync(path, { recursive: true, force: true });

afterAll(() => madeOutsideTests.splice(0).forEach(removeTree));

/** A throwaway folder. It goes when the test ends or, if made in `beforeAll`, when the file does. */
export function makeRepo(files: Files = {}, { git = true, commit = false } = {}): Repo {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'useless-')));
  if (TestRunner.getCurrentTest()) onTestFinished(() => removeTree(root));
  else madeOutsideTests.push(root);

  const repo: Repo = {
    root,
    write(contents) {
      for (const [path, content] of Object.entries(contents)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    },
    remove: (path) => removeTree(join(root, path)),
    git: (...args) => execFileSync('git', args, { cwd: root, env: GIT_ENV, encoding: 'utf8', stdio: 'pipe' }).trim(),
    commit(message = 'Change') {
      repo.git('add', '--all');
      repo.git('commit', '--quiet', '--allow-empty', '--message', message);
      return repo.git('rev-parse', 'HEAD');
    },
  };
  repo.write(files);
  if (git) repo.git('init', '--quiet', '--initial-branch=main');
  if (git && commit) repo.commit();
  return repo;
}
