import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readWeightsFile } from '../../checkout/config-file.js';
import { jsonDocument } from '../../output/json.js';
import { type Page, renderPage } from '../../output/page.js';
import { print, warn } from '../../output/print.js';
import { counted } from '../../output/wording.js';
import { save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import type { BenchFlags } from './command.js';
import { DEFAULT_MANIFEST, inputsOf, readManifest } from './manifest.js';
import { findFalls, readResults, writeResults } from './regression.js';
import { benchPages, checkPage, withFeedback } from './report.js';
import { runBench } from './with-bench.js';

const A_FIGURE_FELL = 1;

export function run(flags: BenchFlags): Promise<number> {
  return flags.add === undefined ? measureBench(flags) : addToBench(flags.add, flags);
}

async function measureBench(flags: BenchFlags): Promise<number> {
  const resultsPath = flags.results ?? join(dirname(flags.manifest ?? DEFAULT_MANIFEST), 'results.json');
  await checkPaths(flags, resultsPath);
  const stored = flags.check || flags.update ? readResults(resultsPath, { mustExist: flags.check }) : undefined;

  const { manifest, only, db, jobs } = flags;
  const weights = flags.weights ? readWeightsFile(flags.weights) : {};
  const options = { only, db, jobs, weights, ast: !flags['no-ast'] };
  const results = await withFeedback((callbacks) => runBench(manifest, { ...options, ...callbacks }));
  if (flags.json) await save(flags.json, jsonDocument(results));
  await show(benchPages(results));
  if (!stored) return 0;

  if (flags.update) {
    await writeResults(resultsPath, stored, results, { keepOthers: flags.only.length > 0 });
    await show([{ heading: [`Stored the figures of ${counted(results.length, 'case')} in ${resultsPath}.`] }], '\n');
    return 0;
  }
  const falls = findFalls(stored, results);
  await show([checkPage(falls, stored.margin, resultsPath)], '\n');
  return falls.length > 0 ? A_FIGURE_FELL : 0;
}

async function addToBench(report: string, flags: BenchFlags): Promise<number> {
  const { manifest = DEFAULT_MANIFEST, root = '.', name, url, note } = flags;
  const { addCase } = await import('./add-case.js');
  const { entry, matchedTests, coveringTests, warnings } = await addCase(manifest, { report, root, name, url, note });
  for (const warning of warnings) warn(warning);
  const heading = [
    `Added ${entry.name} to ${manifest}: ${matchedTests} of the ${counted(coveringTests, 'test')} that cover a mutant matched.`,
    'useless bench --update stores its figures.',
  ];
  await show([{ heading }]);
  return 0;
}

/** Runs before the scans, so that a mistyped path fails at once and overwrites no input. */
async function checkPaths(flags: BenchFlags, resultsPath: string): Promise<void> {
  const manifestPath = flags.manifest ?? DEFAULT_MANIFEST;
  // The manifest may be missing only if --db supplies the cases.
  const listed = existsSync(manifestPath) || !flags.db ? inputsOf(readManifest(manifestPath)) : [];
  await checkOutputs(
    [
      { flag: '--db', path: flags.db, kind: 'database' },
      { flag: '--results', path: flags.update ? resultsPath : undefined, kind: 'bench-results' },
      { flag: '--json', path: flags.json, kind: 'bench-figures' },
    ],
    [...listed, flags.weights, flags.check ? resultsPath : undefined],
  );
}

async function show(pages: Page[], lead = ''): Promise<void> {
  const rendered = await Promise.all(pages.map((page) => renderPage(page, process.stdout)));
  return print([lead, rendered.join('\n')]);
}
