import type { Evidence, MutationSummary } from '../../../shared/mutation.js';
import { placeOf } from '../../checkout/checkout.js';
import { loadConfig } from '../../checkout/config.js';
import { jsonDocument } from '../../output/json.js';
import { leftOutLines, nothingChanged } from '../../output/left-out.js';
import { renderPage } from '../../output/page.js';
import { print, warn, withProgress } from '../../output/print.js';
import { countProblems, problemLines } from '../../output/problems.js';
import { type Ranking, type RankRepoOptions, rankRepo } from '../../pipeline/repo.js';
import { save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import type { ScanFlags } from './command.js';
import { ordered, rankingPage, select } from './report.js';

interface Scanned extends Ranking {
  mutation?: MutationSummary;
  evidence?: Evidence;
}

type RankFlags = Pick<ScanFlags, 'root' | 'pattern' | 'timings' | 'mutation'> & Partial<ScanFlags>;
type Ranker<Result> = (options: RankRepoOptions) => Promise<Result>;

export async function run(flags: ScanFlags): Promise<number> {
  await checkOutputs(
    [
      { flag: '--db', path: flags.db, kind: 'database' },
      { flag: '--json', path: flags.json, kind: 'rows' },
      { flag: '--html', path: flags.html, kind: 'page' },
    ],
    [...flags.timings, ...flags.mutation, flags.proof, flags.weights, flags.config],
  );
  const ranking = await (flags.html ? scanIntoPage(flags.html, flags) : scanWith(rankRepo, flags));
  for (const message of [...ranking.warnings, ...problemLines(ranking.record.problems)]) warn(message);
  if (flags.json) await save(flags.json, jsonDocument(ordered(ranking.rows, flags['rank-by'])));
  await present(ranking, flags);
  return 0;
}

async function scanIntoPage(path: string, flags: ScanFlags): Promise<Scanned> {
  const { rankAndExplain } = await import('../../explanation/explain-data.js');
  const { scanPage } = await import('./page.js');
  const ranking = await scanWith(rankAndExplain, flags);
  await save(path, scanPage(ranking, flags));
  return ranking;
}

/** Ranks as the flags ask, and joins their mutation reports. */
export async function scanWith<Result extends Ranking>(
  ranker: Ranker<Result>,
  flags: RankFlags,
): Promise<Result & Scanned> {
  if (flags.mutation.length === 0) return rank(ranker, flags);
  const { loadMutationReport } = await import('../../evidence/mutation/load.js');
  const { joinEvidence } = await import('../../evidence/mutation/join.js');
  // Reports are loaded first, so that a bad one fails before the scan.
  const reports = flags.mutation.map((path) => loadMutationReport(path));
  const ranking = await rank(ranker, flags);
  const { rows, summary, evidence } = joinEvidence(ranking.rows, reports, ranking.record.root);
  return { ...ranking, rows, mutation: summary, evidence };
}

async function rank<Result>(ranker: Ranker<Result>, flags: RankFlags): Promise<Result> {
  const config = await loadConfig(placeOf(flags.root), flags.config);
  // Imported lazily: zod and the XML parser are slow to load.
  const weights = flags.weights
    ? (await import('../../checkout/config-file.js')).readWeightsFile(flags.weights)
    : config.weights;
  const timings =
    flags.timings.length > 0 ? (await import('../../evidence/timings/load.js')).loadTimings(flags.timings) : undefined;
  const proof = flags.proof ? (await import('../../evidence/proof.js')).readProof(flags.proof) : undefined;
  return withProgress((show) => {
    show('Finding test files');
    return ranker({
      root: flags.root,
      patterns: [...flags.pattern, ...config.exclusions],
      standalone: flags.standalone,
      since: flags.since,
      ast: !flags['no-ast'],
      jobs: flags.jobs,
      db: flags.db,
      assertionNames: config.assertionNames,
      churn: flags.json !== undefined || flags.format === 'json',
      weights,
      timings,
      proof,
      onProgress: (done, known) =>
        show(done < known ? `Reading ${done} of ${known} files` : `Analysing ${known} files`),
    });
  });
}

async function present(ranking: Scanned, flags: ScanFlags): Promise<void> {
  const { rows, summary, mutation } = ranking;
  const { problems } = ranking.record;
  const strengthUnvalidated = unvalidatedLanguages(ranking);
  const selection = {
    top: flags.top,
    minScore: flags['min-score'],
    perTest: flags['per-test'],
    rankBy: flags['rank-by'],
  };
  if (flags.format === 'json') {
    if (rows.length === 0) warn(whyNoRows(ranking, flags));
    for (const note of mutation?.notes ?? []) warn(note);
    const evidence = {
      mutationMatched: mutation?.matchedUnits ?? null,
      redundantUnits: mutation?.redundantUnits ?? null,
      mutation: mutation ?? null,
    };
    return print(
      jsonDocument({
        summary: { ...summary, ...evidence, strengthUnvalidated },
        rows: select(rows, selection),
        problems,
      }),
    );
  }
  const page =
    rows.length > 0
      ? rankingPage({ rows, summary, problems, mutation, strengthUnvalidated }, selection)
      : { heading: [whyNoRows(ranking, flags), ...countProblems(problems), ...leftOutLines(summary.leftOut)] };
  return print([await renderPage(page, process.stdout, flags.format === 'md')]);
}

function unvalidatedLanguages({ record }: Ranking): string[] {
  const languages = new Set(record.files.filter(({ reported }) => reported).map(({ language }) => language));
  return [...languages].filter((language) => language !== 'javascript').sort();
}

function whyNoRows({ record, removed }: Ranking, { since, pattern }: ScanFlags): string {
  if (record.files.length > 0) return nothingChanged(since, record.files.length, removed);
  if (record.problems.length > 0) return `No test files found in what could be read of ${record.root}.`;
  const next =
    pattern.length > 0
      ? 'No file that --pattern selects registers a test.'
      : 'If they have unusual names, select them with --pattern.';
  return `No test files found in ${record.root}. ${next}`;
}
