import { type Node, walk } from './tree.js';

/** One walk that spares each detector its own. The nodes of a type are in source order. */
export function nodesByType(root: Node): Map<string, Node[]> {
  const byType = new Map<string, Node[]>();
  walk(root, (node) => {
    const known = byType.get(node.type);
    if (known) known.push(node);
    else byType.set(node.type, [node]);
  });
  return byType;
}
