/** Builds the page's data for one repository. */

import { homedir } from 'node:os';
import { dirname, parse } from 'node:path';
import type { MutationSummary } from '../../shared/mutation.js';
import type { RepoRecord } from '../../shared/records.js';
import type { Scored, ScoredUnit, Summary } from '../../shared/rows.js';
import type { ExplainData } from '../explanation/explain-data.js';
import { type Explanation, explainFile } from '../explanation/explanation.js';
import { describeLeftOut, worthNaming } from '../output/left-out.js';
import { evidenceLines } from '../output/mutation.js';
import { describeProblem } from '../output/problems.js';
import type { PageFile, PageRepo, PageRow } from './data.js';
import { fillExcerpts } from './excerpts.js';

export interface RepoResults {
  record: Pick<RepoRecord, 'name' | 'root' | 'commit' | 'problems'> & Partial<Pick<RepoRecord, 'leftOut'>>;
  rows: Scored[];
  summary: Summary;
  explainData: ExplainData;
  warnings: string[];
  mutation?: MutationSummary;
}

/** `allowance` is the most characters of source to embed. */
export function repoData(results: RepoResults, allowance: number): PageRepo {
  const { record, rows, summary, explainData, warnings, mutation } = results;
  const texts = new Map(rows.map((row) => fileData(row, explainData)));
  fillExcerpts(texts, explainData.audit.findings, allowance);
  const shareable = (message: string) => withoutLocalPaths(message, record.root);
  return {
    name: record.name,
    commit: record.commit,
    median: summary.median,
    p90: summary.p90,
    lines: summary.lines,
    expects: summary.expects,
    mostPoints: explainData.mostPoints,
    coverage: explainData.audit.coverage,
    problems: record.problems.map((problem) => describeProblem({ ...problem, cause: shareable(problem.cause) })),
    leftOut: worthNaming(record.leftOut ?? [])
      .map(describeLeftOut)
      .map(shareable),
    notes: warnings.map(shareable),
    hasTimings: rows.some(({ durationMs }) => durationMs !== null),
    mutation: mutation ? evidenceLines(mutation).map(shareable) : null,
    files: [...texts.keys()],
    audit: explainData.audit.findings,
  };
}

function fileData(row: Scored, explainData: ExplainData): [PageFile, string[]] {
  const { source, explain } = explainFile(row, explainData);
  const proofs = explainData.proofs?.get(row.file) ?? [];
  const proved = new Map(proofs.map(({ unit, verdict, gates }) => [unit - 1, { verdict, gates }]));
  const tests = row.units.map((unit, index) => ({
    title: unit.fullName,
    line: unit.line,
    endLine: unit.endLine,
    proved: proved.get(index),
    ...rowData(unit, explain(index)),
  }));
  const file = {
    path: row.file,
    language: source?.linked.facts.language,
    source: row.source,
    lines: row.lines,
    ...rowData(row, explain()),
    tests,
    text: {},
  };
  return [file, source?.lines ?? []];
}

function rowData(row: Scored | ScoredUnit, explanation: Explanation): PageRow {
  const { score, finding, strength, strengthCauses, mutation } = row;
  const kills = mutation && { covered: mutation.covered, killRate: mutation.killRate, sampled: mutation.sampled };
  return { score, finding, strength, strengthCauses, ...explanation, ...kills };
}

/** Matches the folders of an absolute path: POSIX, Windows or a file URL. */
const FOLDERS = /(?<=^|[\s'"(=])(?:file:\/\/)?(?:[A-Za-z]:)?[\\/](?:[^\s\\/'"]+[\\/])+/g;

/** Pages get shared, so absolute paths in a message are reduced to their base name. */
export function withoutLocalPaths(message: string, root: string): string {
  // Replaced first: these folders may contain spaces, where the pattern would stop.
  const known = [dirname(root), process.cwd(), homedir()].filter((folder) => folder !== parse(folder).root);
  const longestFirst = known.sort((a, b) => b.length - a.length);
  return longestFirst.reduce((text, folder) => text.replaceAll(folder, '/…'), message).replace(FOLDERS, '…/');
}
