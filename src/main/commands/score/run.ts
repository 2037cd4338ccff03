import { rescore } from '../../../store/corpus/rescore.js';
import { readStatistics } from '../../../store/corpus/statistics.js';
import { logsOf } from '../../../store/file/neighbours.js';
import { Store } from '../../../store/store.js';
import { checkOutputs } from '../command.js';
import { movesPage } from '../corpus/report/moves.js';
import { presentCorpus } from '../corpus/report/present.js';
import { saveRows } from '../corpus/report/rows.js';
import type { ScoreFlags } from './command.js';

export async function run(flags: ScoreFlags): Promise<number> {
  const weights = flags.weights ? (await import('../../checkout/config-file.js')).readWeightsFile(flags.weights) : {};
  await checkOutputs(
    [{ flag: '--json', path: flags.json, kind: 'rows' }],
    [flags.db, ...logsOf(flags.db), flags.weights],
  );
  const store = await Store.open(flags.db, { mustExist: true });
  try {
    const moved = await rescore(store, weights);
    const names = (await store.repos()).map(({ repo }) => repo);
    if (flags.json) await saveRows(flags.json, store, names);
    const statistics = await readStatistics(store, names);
    await presentCorpus({ statistics, news: movesPage(moved, flags.top), fields: { moved } }, flags.format);
    return 0;
  } finally {
    await store.close();
  }
}
