/** Finds where a file has TypeScript check a value against a type from another module. Types are read as text. */
import type { Use } from '../analysis/uses.js';
import type { Script } from './file.js';
import { globalKind } from './standard.js';

/** Stands for a type whose module cannot be told: a global one, or that of a variable. */
const ANY_MODULE = '.';
const BUILT_IN =
  /^(?:.|Record|Partial|Required|Readonly\w*|Pick|Omit|Exclude|Extract|NonNullable|ReturnType|Parameters|Awaited|Function|NodeJS|HTML\w+)$/;
const DECLARED = /\b(?:type|interface|class|enum)(?=\s+([\w$]+))/g;
/** A capitalised name that is no member, key or string; or a way to get at the type of a value or a module. */
const TYPE_NAME = /(?<![\w$.'"])(?:[A-Z][\w$]*(?![\w$]*\??:)|[\w$]+(?=\.)|typeof|import)\b/g;

export function findTypeUses(script: Script): Use[] {
  const aliases = script.nodes('type_alias_declaration', 'interface_declaration');
  const checks = script.nodes('type_annotation', 'type_arguments', 'implements_clause', 'satisfies_expression');
  if (aliases.length + checks.length === 0) return [];

  const modules = new Map(typesDeclaredIn(script.source.text).map((name) => [name, [] as string[]]));
  for (const { name, module } of script.scopes.declaredIn(script.root)) if (module) modules.set(name, [module]);
  const modulesIn = (text: string): string[] => {
    const names = (text.match(TYPE_NAME) ?? []).filter(
      (name) => modules.has(name) || !(BUILT_IN.test(name) || globalKind(name, undefined)),
    );
    return [...new Set(names.flatMap((name) => modules.get(name) ?? ANY_MODULE))];
  };
  for (const alias of aliases) modules.set(typesDeclaredIn(script.text(alias))[0] ?? '', modulesIn(script.text(alias)));

  // A cast checks nothing, and an alias outside a test decides nothing until it is used.
  return [...checks, ...aliases.filter(({ parent }) => parent !== script.root)].flatMap(
    ({ type, start, end, children }) => {
      const from = type === 'satisfies_expression' ? (children[0]?.end ?? start) : start;
      const named = modulesIn(script.source.text.slice(from, end));
      return named.map((specifier): Use => ({ start, called: false, meaning: { is: 'type', specifier } }));
    },
  );
}

function typesDeclaredIn(text: string): string[] {
  return Array.from(text.matchAll(DECLARED), ([, name]) => name as string);
}
