import type { Block } from '../facts.js';
import { escapePattern } from '../title-pattern.js';
import type { Node } from '../tree.js';
import type { Script } from './script.js';
import { isFunction, operatorOf, templateParts } from './syntax.js';

const ANYTHING = '.*?';
/** What `.each` fills in: printf codes, `$name`, `$a.b` and `$#`. */
const PLACEHOLDER = /%[sdifjoOpc#$]|\$(?:#|\w+(?:\.\w+)*)/;

/** A block's title for people, and a pattern for it when part of it is only known at run time. */
export function titleOf(
  node: Node | undefined,
  hasTable: boolean,
  script: Script,
): Pick<Block, 'title' | 'titlePattern'> {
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
