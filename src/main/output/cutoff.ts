/** `--top` and `--min-score`. */
export interface Cutoff {
  /** 0 keeps every row. */
  top: number;
  minScore: number;
}

/** `rows` are worst first. */
export function cutOff<Row extends { score: number }>(rows: Row[], { top, minScore }: Cutoff): Row[] {
  return rows.filter(({ score }) => score >= minScore).slice(0, top || undefined);
}
