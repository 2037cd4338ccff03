import type { Block } from '../../shared/facts.js';
import { escapePattern } from '../../shared/title-pattern.js';
import { ancestor, type Node } from '../parse/tree.js';
import { listLoopedBy } from './cases.js';
import type { Script } from './file.js';
import { isFunction, operatorOf, templateParts, wrapped } from './syntax.js';

const ANYTHING = '.*?';
/** Opens the pattern of a block that can be registered under suites that are written elsewhere. */
export const ANY_SUITES = '(?:.*? )?';
/** What `.each` fills in: printf codes, `$name`, `$a.b` and `$#`. */
const PLACEHOLDER = /%[sdifjoOpc#$]|\$(?:#|\w+(?:\.\w+)*)/;

type Title = Pick<Block, 'title' | 'titlePattern'>;

/** A block's title for people, and a pattern for it when part of it is only known at run time. */
export function titleOf(node: Node | undefined, hasTable: boolean, script: Script): Title {
  const own = ownTitleOf(node, hasTable, script);
  if (!node || !isInNamedFunction(node, script)) return own;
  return { title: own.title, titlePattern: ANY_SUITES + (own.titlePattern ?? escapePattern(own.title)) };
}

/** Such a function registers its blocks in whichever suite calls it. A loop's callback runs where it stands. */
function isInNamedFunction(node: Node, script: Script): boolean {
  const fn = ancestor(node, (outer) => isFunction(outer) && !listLoopedBy(outer, script));
  const user = fn && wrapped(fn).parent?.type;
  return user !== undefined && user !== 'arguments' && user !== 'call_expression';
}

function ownTitleOf(node: Node | undefined, hasTable: boolean, script: Script): Title {
  const parts = node ? partsOf(node, script) : [];
  const holes = parts.filter((part) => typeof part !== 'string');
  const title = parts
    .map((part) => {
      if (typeof part === 'string') return part;
      const text = script.text(part).replace(/\s+/g, ' ');
      return parts.length === 1 ? text : `\${${text}}`;
    })
    .join('');
  if (holes.length === 0 && !(hasTable && (PLACEHOLDER.test(title) || title.includes('%%')))) return { title };

  const fixed = (text: string): string =>
    hasTable
      ? text
          .split('%%')
          .map((piece) => piece.split(PLACEHOLDER).map(escapePattern).join(ANYTHING))
          .join('%')
      : escapePattern(text);
  return { title, titlePattern: parts.map((part) => (typeof part === 'string' ? fixed(part) : ANYTHING)).join('') };
}

function partsOf(expression: Node, script: Script, depth = 0): (string | Node)[] {
  const node = script.valueOf(expression);
  const inner = (part: string | Node): (string | Node)[] =>
    typeof part === 'string' ? [part] : partsOf(part, script, depth + 1);
  const text = script.stringOf(node);
  if (text !== undefined) return [text];
  if (depth > 20) return [expression];
  if (node.type === 'template_string') return templateParts(node, script.source).flatMap(inner);
  if (node.type === 'binary_expression' && operatorOf(node, script.source) === '+') return node.children.flatMap(inner);
  // Runners take the name of a function that is given in place of a title.
  const name = isFunction(node) && node.type !== 'arrow_function' ? node.children[0] : undefined;
  if (isFunction(node)) return [name?.type === 'identifier' ? script.text(name) : ''];
  return [expression];
}
