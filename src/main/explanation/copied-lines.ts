/** Finds the line numbers of what likeness.sql counted as copied. The SQL sees only hashes, which have no position. */

import type { Stretch } from '../../shared/signals.js';
import { THRESHOLDS } from '../../store/index.js';
import { hashLines } from '../../worker/analysis/line-hashes.js';

/** As in likeness.sql. */
const RUN_LENGTH = 6;

export class CopiedLines {
  /** How many files have each run of lines. Computed lazily: most explanations do not need it. */
  private fileCounts?: Map<string, number>;

  constructor(private readonly hashes: Map<string, number[]>) {}

  alsoIn(other: string, file: string, lines: string[]): Stretch[] {
    const theirs = new Set(this.hashes.get(other));
    const own = this.hashes.get(file) ?? [];
    const isShared = own.map((hash) => theirs.has(hash));
    return stretchesWhere(isShared, lineNumbers(own, lines));
  }

  repeatedSetup(file: string, lines: string[]): Stretch[] {
    this.fileCounts ??= this.countFilesPerRun();
    const own = this.hashes.get(file) ?? [];
    const isRepeated = own.map(() => false);
    for (const [first, run] of runsOf(own).entries()) {
      if ((this.fileCounts.get(run) ?? 0) >= THRESHOLDS.harness_files) isRepeated.fill(true, first, first + RUN_LENGTH);
    }
    return stretchesWhere(isRepeated, lineNumbers(own, lines));
  }

  private countFilesPerRun(): Map<string, number> {
    const fileCounts = new Map<string, number>();
    for (const hashes of this.hashes.values()) {
      for (const run of new Set(runsOf(hashes))) fileCounts.set(run, (fileCounts.get(run) ?? 0) + 1);
    }
    return fileCounts;
  }
}

function runsOf(hashes: number[]): string[] {
  return hashes.slice(RUN_LENGTH - 1).map((_, first) => hashes.slice(first, first + RUN_LENGTH).join());
}

/** The line of each hash. Hashes are in source order, with the imports and comments left out. */
function lineNumbers(hashes: number[], lines: string[]): (number | undefined)[] {
  const candidates = lines.map(candidateHashes);
  let next = 0;
  return hashes.map((hash) => {
    for (let index = next; index < candidates.length; index++) {
      if (!candidates[index]?.includes(hash)) continue;
      next = index + 1;
      return next;
    }
    return undefined;
  });
}

/** The hashes that a line may have been given: of all of it, and of it without each possible comment. */
function candidateHashes(line: string): number[] {
  const trailing = [...line.matchAll(/\/[/*]|#/g)].slice(0, 8).map(({ index }) => line.slice(0, index));
  const inline = line.includes('*/') ? [line.replace(/\/\*.*?\*\//g, '')] : [];
  return [line, ...trailing, ...inline].flatMap((text) => hashLines(text, []));
}

/** Joins consecutive chosen lines into ranges, across the blank lines and brackets between them. */
function stretchesWhere(isChosen: boolean[], numbers: (number | undefined)[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [index, line] of numbers.entries()) {
    if (!isChosen[index] || line === undefined) continue;
    const open = isChosen[index - 1] ? stretches.at(-1) : undefined;
    if (open) open[1] = line;
    else stretches.push([line, line]);
  }
  return stretches;
}
