import type { Move } from '../../../../store/corpus/rescore.js';
import type { Page } from '../../../output/page.js';
import { type Column, tableOf } from '../../../output/table.js';
import { counted } from '../../../output/wording.js';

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
