import { renderPage } from '../../output/page.js';
import { print, warn, withProgress } from '../../output/print.js';
import { counted } from '../../output/wording.js';
import { save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import type { ReadFlags } from './command.js';
import { planReads, readFiles } from './read-files.js';
import { dryRunReport, readMarkdown, readPage } from './report.js';
import type { FileRead } from './result.js';
import { ResultsFile } from './results-file.js';
import { commandRunner, RUNNERS } from './runners.js';
import { chooseRows } from './selection.js';

const SOME_FILE_UNREAD = 2;

export async function run(flags: ReadFlags): Promise<number> {
  const { root, reads, concurrency, out, model } = flags;
  const resultsFile = new ResultsFile(out);
  if (!flags['dry-run']) await checkPaths(flags);
  const rows = await chooseRows({ ...flags, minScore: flags['min-score'], files: flags.file }, warn);
  if (rows.length === 0) {
    await print([`No test file scores ${flags['min-score']} or more, so nothing was read.\n`]);
    return 0;
  }
  const runner = flags.command ? commandRunner(flags.command, model) : RUNNERS[flags.runner ?? 'claude'](model);
  const plan = { root, rows, runner, reads, stored: resultsFile.stored };
  if (flags['dry-run']) {
    const jobs = await planReads(plan);
    await print(dryRunReport(jobs));
    return warnOfErrors(jobs.map(({ result }) => result)) ? SOME_FILE_UNREAD : 0;
  }

  const results = await withProgress((log) => {
    log(`Reading ${counted(rows.length, 'file')}`);
    const onResult = (result: FileRead) => resultsFile.add([result]);
    return readFiles({ ...plan, concurrency, timeoutMs: flags.timeout * 1000, log, onResult });
  });
  await resultsFile.add(results);
  warnOfErrors(results);
  if (flags.md) await save(flags.md, [readMarkdown(results)]);
  await print([await renderPage(readPage(results, out), process.stdout)]);
  return results.some((result) => result.reads.length === 0) ? SOME_FILE_UNREAD : 0;
}

function checkPaths({ out, md, scan, mutation }: ReadFlags): Promise<void> {
  return checkOutputs(
    [
      { flag: '--out', path: out, kind: 'reads' },
      { flag: '--md', path: md, kind: 'reads-markdown' },
    ],
    [scan, ...mutation],
  );
}

/** Returns whether there were any. */
function warnOfErrors(results: FileRead[]): boolean {
  const lines = new Set(results.flatMap(({ file, errors }) => errors.map((error) => `${file}: ${error}.`)));
  for (const line of lines) warn(line);
  return lines.size > 0;
}
