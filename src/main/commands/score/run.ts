import { logsOf, type Move, type Store, withStore } from '../../../store/index.js';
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
  const rescore = async (store: Store) => {
    const moved = await store.corpus.rescore(weights);
    const names = (await store.repos.list()).map(({ repo }) => repo);
    if (flags.json) await saveRows(flags.json, store, names);
    const statistics = await store.corpus.statistics(names);
    await presentCorpus({ statistics, summary: movesPage(moved, flags.top), fields: { moved } }, flags.format);
    return 0;
  };
  return withStore(flags.db, rescore, { mustExist: true });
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
function movesPage(moves: Move[], top: number): Page {
  if (moves.length === 0) return { heading: ['No finding moved.'] };
  const files = moves.filter(({ line }) => line === null).length;
  const shown = moves.slice(0, top || undefined);
  const heading = [`Findings moved for ${counted(files, 'file')} and ${counted(moves.length - files, 'test')}.`];
  if (shown.length < moves.length) heading.push(`Showing ${shown.length}. --top 0 shows all.`);
  return { heading, table: tableOf(COLUMNS, shown) };
}
