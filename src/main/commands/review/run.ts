import { InputError } from '../../../shared/errors.js';
import { openStore } from '../../../store/index.js';
import { nearestRepository, placeOf } from '../../checkout/checkout.js';
import { MergeInProgress } from '../../checkout/revisions.js';
import { EXIT_CODES, hasGap } from '../../output/outcome.js';
import { print, warn, withProgress } from '../../output/print.js';
import { problemLines } from '../../output/problems.js';
import { withPool } from '../../pipeline/pool.js';
import type { Review } from '../../pipeline/review/review.js';
import { githubReport, sarifReport } from './annotations.js';
import type { ReviewFlags } from './command.js';
import { jsonReport, outcomeOf, verdictOf, warningsOf } from './report.js';
import { answerStopHook } from './stop-hook.js';
import { markdownReport, textReport } from './text.js';

const FORMATS = {
  text: textReport,
  markdown: markdownReport,
  json: jsonReport,
  sarif: sarifReport,
  github: githubReport,
};

export async function run(flags: ReviewFlags): Promise<number> {
  if (flags['stop-hook']) return answerStopHook(() => reviewWith(flags));
  let review: Review;
  try {
    review = await reviewWith(flags);
  } catch (error) {
    // As a pre-commit hook, failing here would make every merge impossible to commit.
    if (!(flags.staged && error instanceof MergeInProgress)) throw error;
    warn(`nothing was reviewed: ${error.message}`);
    return 0;
  }
  for (const message of [...warningsOf(review), ...problemLines(review.unread)]) warn(message);
  await print(await FORMATS[flags.format ?? 'text'](review));

  const outcome = outcomeOf(review);
  const code = flags.check ? EXIT_CODES[outcome] : 0;
  const isVerdictPrinted = flags.format !== 'json' && flags.format !== 'sarif';
  if ((hasGap(outcome) || code !== 0) && !isVerdictPrinted) warn(verdictOf(review));
  return code;
}

async function reviewWith(flags: ReviewFlags): Promise<Review> {
  const review = await compare(flags);
  // Imported lazily: the prover is large, and most reviews run nothing.
  return flags.prove ? (await import('./prove.js')).withProof(review, flags.jobs) : review;
}

function compare({ root: given, pattern: patterns, jobs, 'no-ast': noAst, ...flags }: ReviewFlags): Promise<Review> {
  const folder = given ?? nearestRepository(process.cwd());
  if (folder === null)
    throw new InputError(`${process.cwd()} is not in a git repository. Run review in a clone, or give --root one.`);
  const { root } = placeOf(folder);
  return withProgress((show) =>
    withPool({ jobs }, async (extract) => {
      show('Finding what changed');
      // Imported lazily, so that the first thread starts early. DuckDB opens while git is asked.
      const loading = import('../../pipeline/review/review.js');
      const opening = openStore();
      const onProgress = (done: number, known: number) => show(`Reading ${done} of ${known} files`);
      try {
        return await (await loading).reviewChange(extract, opening, {
          ...flags,
          root,
          patterns,
          ast: !noAst,
          onProgress,
        });
      } finally {
        await (await opening).close();
      }
    }),
  );
}
