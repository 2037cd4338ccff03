/** The working copy with its faults in place. */
import { copyFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Checkout } from '../checkout/checkout.js';
import { isTestPath, javascriptPaths, pythonPaths } from '../checkout/test-paths.js';
import type { WorkingCopy } from '../system/working-copy.js';
import { describeEdit, type Edit, instrument } from './javascript/instrument.js';
import { slashed } from './plugins/failures.js';
import { type Described, KINDS, PYTHON_IDS_PER_FILE } from './plugins/protocol.js';

/** Settings, which the runner reads before there is any test, and other people's code. */
const NOT_PRODUCTION = /(?:^|\/)(?:\.|node_modules\/|site-packages\/)|\.(?:config|workspace|min)\.\w+$|^setup\.py$/;
/** Code that runs in a test, and that no fault is put into. */
const OPAQUE = /\.(?:vue|svelte|astro|marko|coffee|wasm|node|pyx)$/;
const LARGEST_SOURCE = 2 ** 20;
/** Caches, which only make a later process faster. */
const NOT_RESTORED = new Set(['node_modules', '__pycache__']);

export class Workspace {
  /** Absolute, in the copy, with forward slashes. */
  readonly top: string;
  readonly sources: string[] = [];
  /** The names, without extension, of the production files that hold no faults. */
  readonly opaque = new Set<string>();
  /** Python's faults, which its plugin describes. */
  readonly described = new Map<number, Described>();
  private readonly edits = new Map<number, { edit: Edit; source: string; file: string }>();
  private readonly ids = new Map<string, [first: number, last: number]>();
  private readonly written = new Map<string, string>();
  private snapshot = new Map<string, string>();

  constructor(readonly copy: WorkingCopy<Checkout>) {
    this.top = slashed(resolve(copy.root, relative(copy.checkout.root, copy.checkout.top)));
  }

  /** The copy of a file that is given relative to the root. */
  pathOf(file: string): string {
    return slashed(join(this.copy.root, file));
  }

  /** `testFiles` are in the copy. */
  addFaults(language: 'javascript' | 'python', testFiles: ReadonlySet<string>): void {
    const { extension } = language === 'python' ? pythonPaths : javascriptPaths;
    for (const file of this.copy.checkout.files) {
      const path = `${this.top}/${file}`;
      if (!(extension.test(file) || OPAQUE.test(file)) || NOT_PRODUCTION.test(file)) continue;
      // A folder above the root may have any name.
      const { prefix } = this.copy.checkout;
      if (isTestPath(file.startsWith(prefix) ? file.slice(prefix.length) : file) || testFiles.has(path)) continue;
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) continue;
      const isReadable = !OPAQUE.test(file) && stats.size <= LARGEST_SOURCE;
      const before = this.edits.size;
      if (!isReadable || (language === 'javascript' && !this.instrument(path))) {
        this.opaque.add(basename(file).replace(/\.\w+$/, ''));
        continue;
      }
      const number = this.sources.push(path) - 1;
      this.ids.set(
        path,
        language === 'python'
          ? [number * PYTHON_IDS_PER_FILE, (number + 1) * PYTHON_IDS_PER_FILE - 1]
          : [(before + 1) * KINDS, (this.edits.size + 1) * KINDS - 1],
      );
    }
  }

  /** The ranges of the ids of a source's faults. An index file stands for its folder. */
  idsOf(source: string | null): [number, number][] {
    if (source === null) return [];
    const path = this.pathOf(source);
    const folder = /^(.*\/)(?:index\.\w+|__init__\.py)$/.exec(path)?.[1];
    return [...this.ids].filter(([file]) => (folder ? file.startsWith(folder) : file === path)).map(([, ids]) => ids);
  }

  private instrument(path: string): boolean {
    const source = readFileSync(path, 'utf8');
    const result = source.includes('\uFFFD') ? null : instrument(source, path, this.edits.size);
    if (!result) return false;
    for (const edit of result.edits) this.edits.set(edit.id, { edit, source, file: path });
    if (result.edits.length > 0) this.write(path, result.code);
    return true;
  }

  write(path: string, text: string): void {
    this.written.set(resolve(path), text);
    writeFileSync(path, text);
  }

  /** Cheaper than `describe`. */
  ownerOf(language: string, id: number): Pick<Described, 'owner' | 'whole'> | undefined {
    return language === 'python' ? this.described.get(id) : this.edits.get(id)?.edit;
  }

  describe(language: string, id: number): Described | undefined {
    if (language === 'python') return this.described.get(id);
    const found = this.edits.get(id);
    return found && describeEdit(found.edit, found.source, found.file);
  }

  /** Call when the copy is ready for its first test. */
  remember(): void {
    this.snapshot = new Map(entriesUnder(resolve(this.top)));
  }

  /** Undoes what tests and faults did to the copy. A file left by one run could satisfy the assertions of the next. */
  restore(): void {
    const present = new Map(entriesUnder(resolve(this.top)));
    for (const [path, stamp] of present) {
      if (this.snapshot.get(path) !== stamp) rmSync(path, { recursive: true, force: true });
    }
    for (const [path, stamp] of this.snapshot) {
      if (present.get(path) === stamp || stamp === LINK) continue;
      mkdirSync(stamp === FOLDER ? path : dirname(path), { recursive: true });
      if (stamp === FOLDER) continue;
      const text = this.written.get(path);
      if (text !== undefined) writeFileSync(path, text);
      else copyFileSync(join(this.copy.checkout.top, relative(this.top, path)), path);
      this.snapshot.set(path, stampOf(path));
    }
  }
}

const [FOLDER, LINK] = ['folder', 'link'];

function* entriesUnder(folder: string): Generator<[path: string, stamp: string]> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (NOT_RESTORED.has(entry.name)) continue;
    const path = join(folder, entry.name);
    yield [path, entry.isDirectory() ? FOLDER : entry.isFile() ? stampOf(path) : LINK];
    if (entry.isDirectory()) yield* entriesUnder(path);
  }
}

function stampOf(path: string): string {
  const { size, mtimeMs } = lstatSync(path);
  return `${size}:${mtimeMs}`;
}
