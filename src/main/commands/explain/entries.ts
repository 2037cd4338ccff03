/** An entry is what `useless explain` reports for one file or test. The JSON output is a list of entries. */

import type { AuditFinding } from '../../../shared/audit.js';
import type { Language } from '../../../shared/facts.js';
import type { Evidence, Survivor } from '../../../shared/mutation.js';
import type { Finding, Scored, ScoredUnit, SignalName } from '../../../shared/rows.js';
import { FINDING_GUIDANCE, worstFirst } from '../../../shared/rows.js';
import { COMPONENT_MEANINGS } from '../../../store/index.js';
import { survivorsOf } from '../../evidence/mutation/survivors.js';
import type { ExplainData } from '../../explanation/explain-data.js';
import { type Explanation, explainFile, type Term } from '../../explanation/explanation.js';
import { testsAt } from './target.js';

export interface Component {
  component: SignalName;
  points: number;
  most: number;
  terms: Omit<Term, 'component'>[];
}

export interface Entry
  extends Omit<Explanation, 'terms'>,
    Pick<Scored | ScoredUnit, 'file' | 'source' | 'strength' | 'strengthCauses' | 'mutation'> {
  language: Language | null;
  /** These three are null for a file. */
  test: string | null;
  line: number | null;
  endLine: number | null;
  score: number;
  /** All seven, most points first. */
  components: Component[];
  finding: Finding;
  next: string;
  audit: AuditFinding[];
  /** The mutants of the mutation reports that it covers and does not kill. */
  survivors: Survivor[];
  /** For a file: its flagged tests first, then the highest scores. */
  worstTests: Pick<ScoredUnit, 'line' | 'fullName' | 'score' | 'finding'>[];
}

const WORST_TESTS = 5;

/** One entry for each test at `line`, or one for the file if no line is given. Also returns the file's lines. */
export function entriesOf(row: Scored, line: number | undefined, explainData: ExplainData, evidence?: Evidence) {
  const { source, explain } = explainFile(row, explainData);
  const findings = explainData.audit.findings.filter(({ file }) => file === row.file);
  const entry = (index?: number): Entry => {
    const unit = index === undefined ? undefined : row.units[index];
    const judged = unit ?? row;
    const { terms, ...explanation } = explain(index);
    return {
      file: row.file,
      language: source?.linked.facts.language ?? null,
      test: unit?.fullName ?? null,
      line: unit?.line ?? null,
      endLine: unit?.endLine ?? null,
      source: row.source,
      score: judged.score,
      components: byComponent(terms, explainData),
      finding: judged.finding,
      ...explanation,
      next: FINDING_GUIDANCE[judged.finding],
      audit: findings.filter((finding) => !unit || (finding.line === unit.line && finding.test === unit.fullName)),
      strength: judged.strength,
      strengthCauses: judged.strengthCauses,
      mutation: judged.mutation ?? null,
      survivors: evidence ? survivorsOf(evidence, row.file, index) : [],
      worstTests: unit ? [] : worstTestsOf(row),
    };
  };
  const entries = line === undefined ? [entry()] : testsAt(line, row, source).map(entry);
  return { entries, lines: source?.lines ?? [] };
}

function byComponent(terms: Term[], { mostPoints }: ExplainData): Component[] {
  const components = (Object.keys(COMPONENT_MEANINGS) as SignalName[]).map((component) => {
    const own = terms.filter((term) => term.component === component).map(({ component: _, ...term }) => term);
    const points = Math.round(own.reduce((sum, term) => sum + term.points * 10, 0)) / 10;
    return { component, points, most: mostPoints[component], terms: own };
  });
  return components.sort((a, b) => b.points - a.points);
}

function worstTestsOf({ units }: Scored): Entry['worstTests'] {
  const isClean = (unit: ScoredUnit) => Number(unit.finding === 'clean');
  return units
    .toSorted((a, b) => isClean(a) - isClean(b) || worstFirst(a, b))
    .slice(0, WORST_TESTS)
    .map(({ line, fullName, score, finding }) => ({ line, fullName, score, finding }));
}
