import { type Move, readStatistics, rescore } from '../../../store/corpus/statistics.js';
import { logsOf } from '../../../store/file/neighbours.js';
import { Store } from '../../../store/store.js';
import type { Page } from '../../output/page.js';
import { type Column, tableOf } from '../../output/table.js';
import { counted } from '../../output/wording.js';
import { checkOutputs } from '../command.js';
import { presentCorpus, saveRows } from '../corpus/report.js';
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

const COLUMNS: Column<Move>[] = [
  { title: 'repository', cell: (move) => ({ text: move.repo }) },
  {
    title: 'file or test',
    fit: 'wrap',
    cell: ({ file, line, test }) => ({ code: line === null ? file : `${file}:${line}`, text: test ?? '' }),
  },
  { title: 'finding', cell: (move) => ({ text: `${move.findingBefore} → ${move.finding}` }) },
  { title: 'score', fit: 'optional', cell: (move) => ({ text: `${move.scoreBefore} → ${move.score}` }) },
];

/** A `top` of 0 shows every move. */
export function movesPage(moves: Move[], top: number): Page {
  if (moves.length === 0) return { heading: ['No finding moved.'] };
  const files = moves.filter(({ line }) => line === null).length;
  const shown = moves.slice(0, top || undefined);
  const heading = [`Findings moved for ${counted(files, 'file')} and ${counted(moves.length - files, 'test')}.`];
  if (shown.length < moves.length) heading.push(`Showing ${shown.length}. --top 0 shows all.`);
  return { heading, table: tableOf(COLUMNS, shown) };
}
