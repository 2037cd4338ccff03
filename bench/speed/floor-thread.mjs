import { fileURLToPath } from 'node:url';
import { Language, Parser } from 'web-tree-sitter';

await Parser.init();
const parsers = new Map();

export default async function parse({ file, text }) {
  const name = /\.tsx$/.test(file) ? 'tsx' : /\.[cm]?ts$/.test(file) ? 'typescript' : 'javascript';
  if (!parsers.has(name)) {
    const grammar = fileURLToPath(new URL(`../../grammars/tree-sitter-${name}.wasm`, import.meta.url));
    parsers.set(name, new Parser().setLanguage(await Language.load(grammar)));
  }
  parsers.get(name).parse(text).delete();
  return '';
}
