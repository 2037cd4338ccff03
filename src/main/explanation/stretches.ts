/** The first and the last of some consecutive lines, counting from 1. */
export type Stretch = [first: number, last: number];

/** In source order, each once. */
export function inOrder(stretches: Stretch[]): Stretch[] {
  const distinct = new Map(stretches.map((stretch) => [stretch.join(), stretch]));
  return [...distinct.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

export function stretchOf({ line, endLine = line }: { line: number; endLine?: number }): Stretch {
  return [line, endLine];
}
