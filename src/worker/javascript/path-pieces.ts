import type { Node } from '../parse/tree.js';
import { isName, type Script } from './file.js';
import type { Binding } from './scope.js';
import { returnsOf, templateParts, unwrap, wrapped } from './syntax.js';

/** What each parameter stands for while a helper's body is being followed. */
export type Arguments = ReadonlyMap<Binding, { node: Node; given: Arguments }>;

export const NO_ARGUMENTS: Arguments = new Map();

const MAX_DEPTH = 12;
const CHECKOUT = /^(?:__dirname|__filename|import\.meta\.\w+|process\.cwd\(\))$/;
const JOINS = /^(?:join|resolve|normalize|dirname|fileURLToPath|URL|readdirSync|readdir|globSync|glob|globby|sync|fg)$/;
const LISTS = /^(?:filter|sort|toSorted|flat|slice|concat|toString|replace)$/;

/**
 * The literal pieces of a path that starts in the checkout. Undefined when its start takes a run to know,
 * as with a temporary folder; an unknown later piece, such as a listed file's name, is left out.
 */
export function pathPieces(expression: Node, script: Script, given = NO_ARGUMENTS, depth = 0): string[] | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const node = unwrap(expression);
  const piecesOf = (part: string | Node): string[] | undefined =>
    typeof part === 'string' ? [part] : pathPieces(part, script, given, depth + 1);
  const joined = ([first, ...rest]: (string | Node)[]): string[] | undefined => {
    const start = first === undefined ? undefined : piecesOf(first);
    return start && [...start, ...rest.flatMap((part) => piecesOf(part) ?? [])];
  };

  if (node.end - node.start < 30 && CHECKOUT.test(script.text(node))) return [];
  if (node.type === 'string') return [script.stringOf(node) ?? ''];
  if (node.type === 'template_string') return joined(templateParts(node, script.source).filter((part) => part !== ''));
  if (node.type === 'binary_expression') return joined(node.children);
  if (node.type === 'array' || node.type === 'spread_element') return joined(node.children.slice(0, 1));
  if (node.type === 'member_expression' && /^(?:pathname|href)$/.test(script.text(node.children.at(-1)))) {
    return joined(node.children.slice(0, 1));
  }
  if (isName(node)) return piecesOfName(node, script, given, depth + 1);
  if (node.type !== 'call_expression' && node.type !== 'new_expression') return undefined;

  const { name, args, callee } = script.call(node);
  if (name === 'URL') return joined(args.toReversed());
  if (JOINS.test(name) && callee.from !== 'local') return joined(args.filter(({ type }) => type !== 'object'));
  if (LISTS.test(name)) return joined(node.children[0]?.children.slice(0, 1) ?? []);
  const helper = script.functionOf(node.children[0]);
  if (!helper) return undefined;
  const [result] = returnsOf(helper);
  const built = result && pathPieces(result, script, bind(helper, args, given, script), depth + 1);
  // A helper that walks a folder lists files below it.
  return built ?? (/\breaddir/.test(script.text(helper)) ? joined(args.slice(0, 1)) : undefined);
}

function piecesOfName(node: Node, script: Script, given: Arguments, depth: number): string[] | undefined {
  const binding = script.scopes.lookUp(node);
  if (!binding || /fixture|te?mp(?!late)/i.test(binding.name)) return undefined;
  if (binding.kind === 'import')
    return /^(?:repo|project|workspace)?_?root(?:_?dir)?$/i.test(binding.name) ? [] : undefined;
  const argument = given.get(binding);
  if (argument) return pathPieces(argument.node, script, argument.given, depth);
  const [value, other] = binding.values;
  const origin = other ? undefined : (value?.node ?? iteratedBy(binding, script));
  return origin && pathPieces(origin, script, given, depth);
}

/** The list whose entries a callback's first parameter takes: `list.map(entry => …)`, `it.each(list)(…, entry => …)`. */
export function iteratedBy(parameter: Binding, script: Script): Node | undefined {
  const list = parameter.index === 0 ? wrapped(parameter.scope).parent : undefined;
  const callee = list?.type === 'arguments' ? list.parent?.children[0] : undefined;
  if (callee?.type === 'member_expression') return callee.children[0];
  const table = callee?.type === 'call_expression' ? script.call(callee) : undefined;
  return table?.name === 'each' || table?.name === 'for' ? table.args[0] : undefined;
}

/** Gives a helper's parameters the arguments of one call. */
export function bind(helper: Node, args: Node[], given: Arguments, script: Script): Arguments {
  const bound = new Map(given);
  for (const binding of script.scopes.declaredIn(helper)) {
    const node = binding.path.length === 0 ? args[binding.index ?? -1] : undefined;
    if (node) bound.set(binding, { node, given });
  }
  return bound;
}
