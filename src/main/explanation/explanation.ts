/** Why a file or a test has its score and finding. `useless explain` and the HTML page both show this. */

import { groupBy } from '../../shared/collections.js';
import type { Scored, ScoredUnit, SignalName } from '../../shared/rows.js';
import type { Stretch } from '../../shared/signals.js';
import type { StoredTerm } from '../../store/index.js';
import type { ExplainData, Source } from './explain-data.js';
import { describeKills, describeProof } from './kills.js';
import { linesBehind } from './term-lines.js';

export interface Term {
  term: string;
  component: SignalName;
  /** To one decimal, and such that a row's terms add up to its score. */
  points: number;
  reason: string;
  lines: Stretch[];
}

export interface Explanation {
  /** Most points first. */
  terms: Term[];
  /** What fired the finding; empty for `clean`. */
  triggers: string[];
  /** Its mutation results in sentences; empty without a mutation report. */
  kills: string[];
  /** What `useless prove` found, in sentences; empty without its result. */
  proof: string[];
}

interface ExplainedFile {
  /** Absent if the file is gone since it was scanned. */
  source?: Source;
  /** Explains the test at this index of `row.units`, or the file if none is given. */
  explain(index?: number): Explanation;
}

export function explainFile(row: Scored, { terms, triggers, sources, proofs }: ExplainData): ExplainedFile {
  const source = sources.of(row.file);
  const termsOfUnit = groupBy(terms.get(row.file) ?? [], ({ unit }) => unit);
  const triggersOfUnit = groupBy(triggers.get(row.file) ?? [], ({ unit }) => unit);
  const proved = proofs?.get(row.file) ?? [];
  const convicted = new Set(proved.filter(({ gates }) => gates).map(({ unit }) => unit - 1));
  const explain = (index?: number): Explanation => {
    const judged = index === undefined ? row : (row.units[index] as ScoredUnit);
    const unit = index === undefined ? 0 : index + 1;
    return {
      terms: roundToTotal(judged.score, termsOfUnit.get(unit) ?? []).map(({ term, component, points, reason }) => {
        const lines = source ? linesBehind(term, { ...source, row, index, convicted }) : [];
        return { term, component, points, reason, lines };
      }),
      triggers: (triggersOfUnit.get(unit) ?? []).map(({ message }) => message),
      kills: describeKills(judged),
      proof: describeProof(proved, unit),
    };
  };
  return { source, explain };
}

/** Rounded one by one, the terms would often miss the score by a tenth. The largest remainders are rounded up. */
function roundToTotal(score: number, terms: StoredTerm[]): StoredTerm[] {
  const tenths = terms.map((term) => ({ term, whole: Math.floor(term.points * 10), rest: (term.points * 10) % 1 }));
  const missing = Math.round(score * 10) - tenths.reduce((sum, { whole }) => sum + whole, 0);
  for (const nearest of tenths.toSorted((a, b) => b.rest - a.rest).slice(0, missing)) nearest.whole++;
  return tenths.map(({ term, whole }) => ({ ...term, points: whole / 10 }));
}
