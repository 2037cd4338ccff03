/**
 * Applies git's ignore rules when git could not list the checkout: git is missing or refuses the repository, or there
 * is no repository. Where git would choose one file of rules, all of them apply, so in doubt a file is not sent.
 */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { InputError } from '../../../shared/errors.js';
import { type Checkout, nearestRepository } from '../../checkout/checkout.js';
import { pathBelow, statsOf } from '../../system/paths.js';
import { causeOf } from '../../system/read-input.js';

interface Rules {
  /** The folder that its patterns are relative to. */
  folder: string;
  patterns: Ignore;
}

/** Returns a predicate on paths relative to the checkout's top. Git's own listing already omits ignored files. */
export function ignoredIn({ isGit, root, top }: Checkout): (path: string) => boolean {
  if (isGit) return () => false;
  const repository = nearestRepository(root);
  const known = new Map<string, Rules[] | 'ignored'>();

  /** The rules for a folder's entries, lowest precedence first. A file in an ignored folder cannot be re-included. */
  function rulesIn(folder: string): Rules[] | 'ignored' {
    const cached = known.get(folder);
    if (cached) return cached;
    const isOutermost = folder === repository || dirname(folder) === folder;
    const above = isOutermost ? [] : rulesIn(dirname(folder));
    let rules: Rules[] | 'ignored' = 'ignored';
    if (above !== 'ignored' && !matches(above, folder, '/')) {
      const isTop = folder === root ? repository === null || folder === repository : existsSync(join(folder, '.git'));
      const read = (file: string) => rulesOf(file, folder);
      rules = [...(isTop ? excludeFiles(folder).flatMap(read) : []), ...above, ...read(join(folder, '.gitignore'))];
    }
    known.set(folder, rules);
    return rules;
  }

  return (path) => {
    const file = join(top, path);
    const rules = rulesIn(dirname(file));
    return rules === 'ignored' || matches(rules, file);
  };
}

function matches(rules: Rules[], path: string, ending = ''): boolean {
  const verdicts = rules.map(({ folder, patterns }) => patterns.test(`${pathBelow(folder, path)}${ending}`));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

function rulesOf(file: string, folder: string): Rules[] {
  const text = textOf(file);
  // Git ignores case where the file system does.
  const options = { ignorecase: process.platform !== 'linux', allowRelativePaths: true };
  return text === '' ? [] : [{ folder, patterns: ignore(options).add(text) }];
}

/** The user's global files of rules, and then the repository's `info/exclude`. */
function excludeFiles(top: string): string[] {
  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = process.env;
  const userFolder = join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const gitFolder = commonGitFolder(top);
  const configs = new Set([
    GIT_CONFIG_SYSTEM || '/etc/gitconfig',
    ...(GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [join(userFolder, 'config'), join(homedir(), '.gitconfig')]),
    join(gitFolder, 'config'),
  ]);
  const configured: string[] = [];
  for (const config of configs) {
    const text = textOf(config);
    configured.push(...pathSettings(text, 'excludesFile', top));
    for (const included of pathSettings(text, 'path', dirname(config))) configs.add(included);
  }
  return [join(userFolder, 'ignore'), ...configured, join(gitFolder, 'info', 'exclude')];
}

/** In a submodule or a linked worktree, `.git` is a file that names the folder. */
function commonGitFolder(top: string): string {
  const own = resolve(top, /^gitdir: (.*)/.exec(textOf(join(top, '.git')))?.[1] ?? '.git');
  return resolve(own, textOf(join(own, 'commondir')).trim());
}

/** Every value of a key in a git config file, whatever its section or condition. */
function pathSettings(config: string, key: string, base: string): string[] {
  const setting = new RegExp(`^(?:[ \\t]*\\[.*\\])?[ \\t]*${key}[ \\t]*=((?:"[^"\\n]*"|[^"#;\\n])*)`, 'gim');
  return [...config.matchAll(setting)].map(([, value = '']) => {
    const path = value.trim().replaceAll('"', '').replaceAll('\\\\', '\\');
    return path.startsWith('~/') ? join(homedir(), path.slice(2)) : resolve(base, path);
  });
}

/** Empty for anything but a regular file. */
function textOf(path: string): string {
  if (!statsOf(path)?.isFile()) return '';
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new InputError(`cannot tell which files are ignored, as ${path} cannot be read: ${causeOf(error)}.`);
  }
}
