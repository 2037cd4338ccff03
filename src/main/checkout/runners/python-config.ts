/** Reads the options that decide what pytest collects, from any of the files that can hold them. */
import { posix } from 'node:path';
import { split } from 'shlex';
import { parse as parseToml } from 'smol-toml';
import type { Checkout } from '../checkout.js';
import { textOrEmpty } from '../text.js';

/** Paths and patterns are as written, so relative to `folder`. */
export interface PytestConfig {
  folder: string;
  pythonFiles: string[];
  pythonClasses: string[];
  pythonFunctions: string[];
  norecursedirs: string[];
  testpaths: string[];
  ignore: string[];
  ignoreGlob: string[];
  deselect: string[];
}

type Options = Record<string, unknown>;

const NORECURSEDIRS = ['*.egg', '.*', '_darcs', 'build', 'CVS', 'dist', 'node_modules', 'venv', '{arch}'];

/** Configuration files in pytest's order of precedence. The first four count even without a section. */
const FILES: [name: string, read: (text: string) => Options | undefined][] = [
  ['pytest.toml', (text) => tableOf(parseToml(text), 'pytest') ?? {}],
  ['.pytest.toml', (text) => tableOf(parseToml(text), 'pytest') ?? {}],
  ['pytest.ini', (text) => iniSection(text, 'pytest') ?? {}],
  ['.pytest.ini', (text) => iniSection(text, 'pytest') ?? {}],
  ['pyproject.toml', pyprojectOptions],
  ['tox.ini', (text) => iniSection(text, 'pytest')],
  ['setup.cfg', (text) => iniSection(text, 'tool:pytest')],
];

/** The configuration in one folder. Null if it cannot be parsed, in which case pytest does not start either. */
export function readPytestConfig(checkout: Checkout, folder: string): PytestConfig | null | undefined {
  try {
    for (const [name, read] of FILES) {
      const path = posix.join(folder, name);
      const options = checkout.files.has(path) ? read(textOrEmpty(checkout, path)) : undefined;
      if (options) return configOf(folder, options);
    }
    return undefined;
  } catch {
    return null;
  }
}

export function configOf(folder: string, written: Options): PytestConfig {
  const addopts = wordsOf(written.addopts) ?? [];
  const overrides = [...valuesOf(addopts, '-o'), ...valuesOf(addopts, '--override-ini')];
  const options: Options = { ...written, ...Object.fromEntries(overrides.map((each) => each.split(/=(.*)/s))) };
  return {
    folder,
    pythonFiles: wordsOf(options.python_files) ?? ['test_*.py', '*_test.py'],
    pythonClasses: wordsOf(options.python_classes) ?? ['Test'],
    pythonFunctions: wordsOf(options.python_functions) ?? ['test'],
    norecursedirs: wordsOf(options.norecursedirs) ?? NORECURSEDIRS,
    // Under --pyargs they name installed packages, which may come from any folder.
    testpaths: addopts.includes('--pyargs') ? [] : (wordsOf(options.testpaths) ?? []),
    ignore: valuesOf(addopts, '--ignore'),
    ignoreGlob: valuesOf(addopts, '--ignore-glob'),
    deselect: valuesOf(addopts, '--deselect'),
  };
}

function wordsOf(value: unknown): string[] | undefined {
  if (Array.isArray(value)) return value.map(String);
  return typeof value === 'string' ? split(value) : undefined;
}

/** The values of `--flag=value` and `--flag value`. */
function valuesOf(words: string[], flag: string): string[] {
  return words.flatMap((word, index) => {
    if (word === flag) return words[index + 1] ?? [];
    return word.startsWith(`${flag}=`) ? word.slice(flag.length + 1) : [];
  });
}

function pyprojectOptions(text: string): Options | undefined {
  const table = tableOf(tableOf(parseToml(text), 'tool'), 'pytest') ?? {};
  return tableOf(table, 'ini_options') ?? (Object.keys(table).length > 0 ? table : undefined);
}

function tableOf(parent: Options | undefined, key: string): Options | undefined {
  const value = parent?.[key];
  return typeof value === 'object' && value !== null ? (value as Options) : undefined;
}

/** Python's dialect, in which an indented line continues a value. npm's INI parsers take such a line for a key. */
function iniSection(text: string, name: string): Options | undefined {
  const entries = text.replace(/^[ \t]*(?:[#;].*)?\n/gm, '').split(/\n(?=\S)/);
  const start = entries.findIndex((entry) => entry.startsWith(`[${name}]`));
  if (start < 0) return undefined;
  const end = entries.findIndex((entry, index) => index > start && entry.startsWith('['));
  const pairs = entries.slice(start + 1, end < 0 ? undefined : end).map((entry) => entry.split(/[=:](.*)/s));
  return Object.fromEntries(pairs.map(([key = '', value = '']) => [key.trim(), value]));
}
