/** The page's script and styles, each joined into one text from the files of browser/. */
import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('browser/', import.meta.url);
const IMPORT = /^import [^;]* from '\.\/(.+)';$/gm;

/** Each module follows those that it imports. They then share one scope, so their top-level names must differ. */
export function pageScript(): string {
  const modules = new Map<string, string>();
  const add = (name: string): void => {
    const text = read(name);
    for (const [, imported = ''] of text.matchAll(IMPORT)) if (!modules.has(imported)) add(imported);
    modules.set(name, text.replace(IMPORT, '').replace(/^export /gm, ''));
  };
  add('main.js');
  return [...modules.values()].join('');
}

export function pageStyles(): string {
  const sheets = readdirSync(FOLDER).filter((name) => name.endsWith('.css'));
  return sheets.sort().map(read).join('');
}

/** A browser hashes the text with LF line ends, whatever a checkout on Windows made of them. */
function read(name: string): string {
  return readFileSync(new URL(name, FOLDER), 'utf8').replaceAll('\r\n', '\n');
}
