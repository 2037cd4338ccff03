/** Reads the literal parts of a JavaScript, JSON or YAML configuration file without running it. */
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type * as t from '@babel/types';
import type { Checkout } from '../checkout.js';
import { readText } from '../text.js';

/** A value that only running the file would tell. */
export const UNKNOWN = Symbol('unknown');

/** A path that the file computes starts with `/`, which stands for the top of the checkout. */
export type Value = typeof UNKNOWN | undefined | null | boolean | number | string | Value[] | Fields;

/** An object. It is `open` when it may have more keys than these, as after a spread of an unknown value. */
export class Fields {
  constructor(
    readonly known: ReadonlyMap<string, Value> = new Map(),
    readonly open = false,
  ) {}
}

/** Follows `keys` into objects. Undefined means that the setting is certainly absent. */
export function field(value: Value, ...keys: string[]): Value {
  return keys.reduce((outer: Value, key) => {
    if (!(outer instanceof Fields)) return outer === UNKNOWN ? UNKNOWN : undefined;
    return outer.known.has(key) ? outer.known.get(key) : outer.open ? UNKNOWN : undefined;
  }, value);
}

/** A setting that takes one value or a list of them. */
export function listOf(value: Value): Value[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function stringsOf(value: Value): string[] {
  return listOf(value).filter((item) => typeof item === 'string');
}

/** As Vite's `mergeConfig` does it: objects are merged and lists joined. */
export function merged(base: Value, over: Value): Value {
  if (base === undefined || over === undefined) return base ?? over;
  if (Array.isArray(base) || Array.isArray(over)) return [...listOf(base), ...listOf(over)];
  if (!(base instanceof Fields) && !(over instanceof Fields)) return over;
  const [a, b] = [asFields(base), asFields(over)];
  const keys = new Set([...a.known.keys(), ...b.known.keys()]);
  return new Fields(new Map([...keys].map((key) => [key, merged(field(a, key), field(b, key))])), a.open || b.open);
}

export function fromData(data: unknown): Value {
  if (Array.isArray(data)) return data.map(fromData);
  if (typeof data !== 'object' || data === null) return data as Value;
  return new Fields(new Map(Object.entries(data).map(([key, value]) => [key, fromData(value)])));
}

const EXTENSIONS = ['', '.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.tsx', '.jsx', '.json'];

/** The file of the checkout that a module path leads to. */
export function moduleAt({ files }: Checkout, path: string): string | undefined {
  const stems = [path, path.replace(/\.[cm]?jsx?$/, ''), `${path}/index`].map((stem) => posix.normalize(stem));
  return stems.flatMap((stem) => EXTENSIONS.map((end) => stem + end)).find((file) => files.has(file));
}

// Loaded on first use, since many repositories have no such file.
const require = createRequire(import.meta.url);

/** Undefined for a file that cannot be read or parsed. */
export function parseModule(checkout: Checkout, path: string): { program: t.Program; text: string } | undefined {
  const file = readText(checkout, path);
  if (!('text' in file)) return undefined;
  const { parse }: typeof import('@babel/parser') = require('@babel/parser');
  const text = /\.jsonc?$/.test(path) ? `export default ${file.text}` : file.text;
  try {
    const plugins = /\.[cm]?ts$/.test(path) ? (['typescript'] as const) : (['typescript', 'jsx'] as const);
    return { program: parse(text, { sourceType: 'module', errorRecovery: true, plugins: [...plugins] }).program, text };
  } catch {
    return undefined;
  }
}

/** What the file exports by default. */
export function readConfig(checkout: Checkout, path: string, importers: string[] = []): Value {
  if (importers.includes(path) || importers.length > MAX_IMPORT_DEPTH) return UNKNOWN;
  if (/\.ya?ml$/.test(path)) return readYaml(checkout, path);
  const parsed = parseModule(checkout, path);
  if (!parsed) return UNKNOWN;
  const load = (specifier: string): Value => {
    const file = specifier.startsWith('.') && moduleAt(checkout, posix.join(posix.dirname(path), specifier));
    return file ? readConfig(checkout, file, [...importers, path]) : UNKNOWN;
  };
  return new Evaluator(path, parsed.text, load).exported(parsed.program);
}

function readYaml(checkout: Checkout, path: string): Value {
  const file = readText(checkout, path);
  const { parse }: typeof import('yaml') = require('yaml');
  try {
    return 'text' in file ? fromData(parse(file.text, { logLevel: 'error' })) : UNKNOWN;
  } catch {
    return UNKNOWN;
  }
}

function asFields(value: Value): Fields {
  return value instanceof Fields ? value : new Fields(new Map(), value === UNKNOWN);
}

const MAX_IMPORT_DEPTH = 3;
/** Bounds the lists and strings that a file can build by doubling a constant again and again. */
const MAX_LENGTH = 10_000;
const RETURNS_ARGUMENT = /^(?:define\w*|\w*[cC]reateJestConfig|Object\.freeze|(?:\w+\.)?fileURLToPath)$/;
/** Vitest's default excludes name no folder that we enter. */
const DEFAULT_EXCLUDES = /^(?:configDefaults\.exclude|defaultExclude)$/;

class Evaluator {
  readonly #variables = new Map<string, () => Value>();
  readonly #folder: string;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly load: (specifier: string) => Value,
  ) {
    this.#folder = posix.join('/', posix.dirname(path));
  }

  exported({ body }: t.Program): Value {
    this.#declare(body);
    const exported = body.flatMap((statement): t.Node[] => {
      if (statement.type === 'ExportDefaultDeclaration') return [statement.declaration];
      if (statement.type === 'TSExportAssignment') return [statement.expression];
      const node = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
      return node?.type === 'AssignmentExpression' && this.#source(node.left) === 'module.exports' ? [node.right] : [];
    });
    return exported.length === 1 && !this.#isChanged('module.exports') ? this.#value(exported[0]) : UNKNOWN;
  }

  #declare(statements: t.Statement[]): void {
    const define = (name: string, read: () => Value): void =>
      void this.#variables.set(name, () => {
        // Unknown while it is being read, which ends a cycle.
        this.#variables.set(name, () => UNKNOWN);
        const value = this.#isChanged(name) ? UNKNOWN : read();
        this.#variables.set(name, () => value);
        return value;
      });
    for (const statement of statements) {
      const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
      if (node?.type === 'VariableDeclaration') {
        for (const { id, init } of node.declarations) {
          if (id.type === 'Identifier') define(id.name, () => (node.kind === 'let' ? UNKNOWN : this.#value(init)));
        }
      } else if (node?.type === 'ImportDeclaration') {
        const whole = node.specifiers.find(({ type }) => type === 'ImportDefaultSpecifier');
        if (whole) define(whole.local.name, () => this.load(node.source.value));
      }
    }
  }

  /** `config.include = …` or `config.include.push(…)` anywhere in the file. */
  #isChanged(name: string): boolean {
    const start = `(?<![\\w$.])${name.replace(/[$.]/g, '\\$&')}`;
    const step = String.raw`(?:[!?]?\.\w+|\[[^\]\n]*\])`;
    return new RegExp(`${start}(?:${step}+\\s*[?|+]*=(?![=>])|${step}*\\.(?:push|unshift|splice)\\()`).test(this.text);
  }

  #source(node: t.Node): string {
    return this.text.slice(node.start ?? 0, node.end ?? 0);
  }

  #value(node: t.Node | null | undefined): Value {
    const value = node ? this.#evaluate(node) : UNKNOWN;
    return (typeof value === 'string' || Array.isArray(value)) && value.length > MAX_LENGTH ? UNKNOWN : value;
  }

  #evaluate(node: t.Node): Value {
    switch (node.type) {
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return node.value;
      case 'NullLiteral':
        return null;
      case 'RegExpLiteral':
        return node.pattern;
      case 'TemplateLiteral': {
        const holes = node.expressions.map((hole) => this.#value(hole));
        return joined(node.quasis.flatMap(({ value }, index) => [value.cooked, holes[index] ?? '']));
      }
      case 'BinaryExpression':
        return node.operator === '+' ? joined([this.#value(node.left), this.#value(node.right)]) : UNKNOWN;
      case 'ArrayExpression':
        return node.elements.flatMap((item) =>
          item?.type === 'SpreadElement' ? listOf(this.#value(item.argument)) : [this.#value(item)],
        );
      case 'ObjectExpression':
        return this.#object(node);
      case 'Identifier':
      case 'MemberExpression':
        return this.#named(node);
      case 'CallExpression':
      case 'NewExpression':
        return this.#call(node);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
      case 'FunctionDeclaration':
        return this.#returned(node.body);
      case 'AwaitExpression':
        return this.#value(node.argument);
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
        return this.#value(node.expression);
      default:
        return UNKNOWN;
    }
  }

  #object({ properties }: t.ObjectExpression): Fields {
    const known = new Map<string, Value>();
    let open = false;
    for (const property of properties) {
      if (property.type === 'SpreadElement') {
        const spread = asFields(this.#value(property.argument));
        for (const [key, value] of spread.known) known.set(key, value);
        open ||= spread.open;
      } else if (property.computed) open = true;
      else {
        const key = property.key.type === 'StringLiteral' ? property.key.value : this.#source(property.key);
        known.set(key, property.type === 'ObjectProperty' ? this.#value(property.value) : UNKNOWN);
      }
    }
    return new Fields(known, open);
  }

  #named(node: t.Identifier | t.MemberExpression): Value {
    const name = this.#source(node);
    if (name === '__dirname' || name === 'import.meta.dirname') return this.#folder;
    if (name === 'import.meta.url') return `/${this.path}`;
    if (DEFAULT_EXCLUDES.test(name)) return [];
    if (node.type === 'Identifier') return this.#variables.get(name)?.() ?? UNKNOWN;
    const object = this.#value(node.object);
    return object instanceof Fields && !node.computed ? field(object, this.#source(node.property)) : UNKNOWN;
  }

  #call(node: t.CallExpression | t.NewExpression): Value {
    const callee = this.#source(node.callee);
    const args = node.arguments.map((arg) => this.#value(arg));
    const [first, second] = args;
    if (RETURNS_ARGUMENT.test(callee)) return first;
    if (callee === 'mergeConfig') return merged(first, second);
    // A wrapper that we do not know keeps what it is given, and may add to it.
    if (first instanceof Fields) return new Fields(first.known, true);
    if (typeof first !== 'string' || !args.every((arg) => typeof arg === 'string')) return UNKNOWN;
    if (callee === 'require') return this.load(first);
    if (/^(?:path\.)?dirname$/.test(callee)) return posix.dirname(first);
    if (/^(?:path\.)?join$/.test(callee)) return posix.join(...args);
    if (/^(?:(?:path|require)\.)?resolve$/.test(callee)) return posix.resolve(this.#folder, ...args);
    return callee === 'URL' ? posix.resolve(this.#folder, first) : UNKNOWN;
  }

  /** Runners call a configuration that is a function. */
  #returned(body: t.Expression | t.BlockStatement): Value {
    if (body.type !== 'BlockStatement') return this.#value(body);
    const last = body.body.at(-1);
    const isStraight = body.body.every((step) => step === last || !/\breturn\b/.test(this.#source(step)));
    if (last?.type !== 'ReturnStatement' || !isStraight) return UNKNOWN;
    this.#declare(body.body);
    return this.#value(last.argument);
  }
}

function joined(parts: Value[]): Value {
  return parts.every((part) => typeof part === 'string') ? parts.join('') : UNKNOWN;
}
