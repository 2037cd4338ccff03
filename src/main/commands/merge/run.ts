import { withStore } from '../../../store/index.js';
import { warn } from '../../output/print.js';
import { counted, repositories } from '../../output/wording.js';
import { mergeExport, readExport } from '../corpus/export.js';
import { presentCorpus } from '../corpus/report.js';
import type { MergeFlags } from './command.js';

export async function run({ db, format }: MergeFlags, folders: string[]): Promise<number> {
  // Every export is validated before the first is loaded.
  const exports = folders.map(readExport);
  if (new Set(exports.map(({ build }) => build)).size > 1) {
    warn('these exports come from different builds of useless, which may count differently.');
  }
  return withStore(db, async (store) => {
    const merged = new Set<string>();
    for (const exported of exports) {
      const { repos, warnings } = await mergeExport(store, exported);
      for (const repo of repos) merged.add(repo);
      for (const warning of warnings) warn(warning);
    }
    const names = (await store.repos.list()).map(({ repo }) => repo);
    const summary = { heading: [`Merged ${repositories(merged.size)} from ${counted(exports.length, 'export')}.`] };
    const statistics = await store.corpus.statistics(names);
    await presentCorpus({ statistics, summary, fields: { merged: [...merged] } }, format);
    return 0;
  });
}
