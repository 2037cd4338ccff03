import { logsOf, type Store, withStore } from '../../../store/index.js';
import { readWeightsFile } from '../../checkout/config-file.js';
import { warn, withProgress } from '../../output/print.js';
import { counted, repositories } from '../../output/wording.js';
import { clearEntryNames } from '../../pipeline/repo-names.js';
import { save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import type { CorpusFlags } from './command.js';
import { prepareExport, writeExport } from './export.js';
import { corpusFolder, type Entry, inShard, named, parseShard, readManifest } from './manifest.js';
import { presentCorpus, saveRows } from './report.js';
import type { Outcome } from './update.js';
import { corpusProgress, updateCorpus } from './update.js';

const SOME_FAILED = 2;

export async function run(flags: CorpusFlags): Promise<number> {
  const listed = readManifest(flags.manifest, flags.dir ?? corpusFolder());
  const entries = inShard(named(listed, flags.only), parseShard(flags.shard ?? '1/1'));
  const names = entries.map(({ name }) => name);
  const weights = flags.weights ? readWeightsFile(flags.weights) : {};
  await checkFiles(flags);

  return withStore(flags.db, async (store) => {
    await pruneOrWarn(store, listed, flags.prune);
    for (const warning of await clearEntryNames(store, entries)) warn(warning);
    store.setWeights(weights);
    const outcomes = await update(store, entries, flags);
    for (const { name, warnings } of outcomes) for (const warning of warnings) warn(`${name}: ${warning}`);
    if (flags.json) await saveRows(flags.json, store, names);
    if (flags.export) await writeExport(store, flags.export, names);
    const statistics = await store.corpus.statistics(names);
    if (flags.html) {
      const { corpusPage } = await import('./page.js');
      await save(flags.html, await corpusPage(store, statistics, outcomes, flags.jobs));
    }
    await presentCorpus({ statistics, ...describeRun(outcomes, flags) }, flags.format);
    return statistics.failures.length > 0 ? SOME_FAILED : 0;
  });
}

async function checkFiles({ json, html, db, manifest, weights, export: folder }: CorpusFlags): Promise<void> {
  await checkOutputs(
    [
      { flag: '--db', path: db, kind: 'database' },
      { flag: '--json', path: json, kind: 'rows' },
      { flag: '--html', path: html, kind: 'page' },
      ...(folder ? await prepareExport(folder) : []),
    ],
    [manifest, weights, ...(db ? logsOf(db) : [])],
  );
}

/** Unlisted repositories may have come from a merge or another manifest, so only --prune drops them. */
async function pruneOrWarn(store: Store, listed: Entry[], prune: boolean): Promise<void> {
  const names = new Set(listed.map(({ name }) => name));
  const unlisted = (await store.repos.list()).map(({ repo }) => repo).filter((repo) => !names.has(repo));
  if (unlisted.length === 0) return;
  if (prune) await store.repos.drop(unlisted);
  else warn(`the database also has ${repositories(unlisted.length)} that the manifest does not. --prune drops those.`);
}

function update(store: Store, entries: Entry[], { churn, jobs }: CorpusFlags): Promise<Outcome[]> {
  const describe = corpusProgress(entries.length);
  return withProgress((show) =>
    updateCorpus(store, entries, { churn, pool: { jobs }, onProgress: (progress) => show(describe(progress)) }),
  );
}

function describeRun(outcomes: Outcome[], flags: CorpusFlags) {
  const count = (status: Outcome['status']) => outcomes.filter((outcome) => outcome.status === status).length;
  const parsed = outcomes.reduce((sum, outcome) => sum + outcome.parsed, 0);
  const run = { scanned: count('scanned'), unchanged: count('unchanged'), failed: count('failed'), parsed };
  const heading = [`This run: ${run.scanned} scanned · ${run.unchanged} unchanged · ${counted(parsed, 'file')} parsed`];
  const hints = flags.db || flags.export ? [] : ['Nothing was kept. --db FILE keeps a database for useless sql.'];
  return { summary: { heading, hints }, fields: { run } };
}
