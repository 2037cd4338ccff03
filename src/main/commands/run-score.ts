import { rescore } from '../../store/corpus/rescore.js';
import { readStatistics } from '../../store/corpus/statistics.js';
import { logsOf } from '../../store/neighbours.js';
import { Store } from '../../store/store.js';
import { movesPage } from '../report/corpus/moves.js';
import { presentCorpus } from '../report/corpus/present.js';
import { saveRows } from '../report/corpus/rows.js';
import { checkOutputs } from '../report/output.js';
import type { ScoreFlags } from './score.js';

export async function runScore(flags: ScoreFlags): Promise<number> {
  const weights = flags.weights ? (await import('../config-file.js')).readWeightsFile(flags.weights) : {};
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
