import { MAY_BE_MORE } from '../../output/wording.js';
import { isFlagged } from '../data.js';
import { distribution } from './distribution.js';
import { el } from './dom.js';
import { examined } from './examined.js';
import { findingCounts } from './findings.js';
import { counted, decimal, number, percent, whole } from './format.js';
import { cannotFail, failsGate, meanStrength, type Scope, sum } from './report.js';
import { worstFiles, worstTests } from './worst.js';

export function summary(scope: Scope): HTMLElement {
  const { report, chosen, repos, files, isMany } = scope;
  const commit = !isMany && repos[0]?.commit?.slice(0, 12);
  return el(
    'section',
    { id: 'summary', 'aria-labelledby': 'summary-title' },
    el('p.eyebrow', null, 'Test report', commit && ` · commit ${commit}`),
    el('h1', { id: 'summary-title', tabindex: -1 }, chosen?.name ?? report.title),
    el('p.headline', null, headline(scope)),
    files.length > 0 && [
      el('div.pair', null, worstTests(scope), worstFiles(scope)),
      el('dl.tiles', null, tiles(scope)),
      el('div.pair', null, distribution(scope), findingCounts(scope)),
    ],
    examined(scope),
  );
}

function headline({ files, tests, audit, repos, failures }: Scope): string {
  if (files.length === 0) return 'No test file was examined, so this is not a clean result.';
  const flagged = files.filter(isFlagged).length;
  const unable = tests.filter(cannotFail).length;
  const outside = audit.filter(({ gates, test }) => gates && test === null).length;
  const gate = unable === 0 ? 'No test was found that cannot fail' : `${counted(unable, 'test')} cannot fail`;
  const reading = `${flagged === 0 ? 'none' : number(flagged)} of ${counted(files.length, 'test file')} ${flagged > 1 ? 'are' : 'is'} flagged for a closer look`;
  const others = outside > 0 ? ` The audit fails on ${counted(outside, 'finding')} outside any test.` : '';
  const hasGaps = failures.length + sum(repos, ({ problems }) => problems.length) > 0;
  return `${gate}, and ${reading}.${others}${hasGaps ? ` ${MAY_BE_MORE}` : ''}`;
}

function tiles({ files, tests, audit, median, p90 }: Scope): HTMLElement[] {
  const flagged = files.filter(isFlagged).length;
  const failing = tests.filter(failsGate).length;
  const advice = audit.filter(({ gates }) => !gates).length;
  return [
    tile('Tests', number(tests.length), `in ${counted(files.length, 'file')}`),
    tile('Flagged files', number(flagged), `${percent(flagged / files.length)} of files`, flagged > 0 && 'warn'),
    tile(
      'Fail the audit',
      number(failing),
      advice > 0 ? `and ${counted(advice, 'advisory finding')}` : 'no advisory findings',
      failing > 0 && 'bad',
    ),
    tile('Median score', decimal(median), `90% of files up to ${decimal(p90)}`),
    tile('Mean strength', whole(meanStrength(tests)), 'of 100, higher is better'),
  ];
}

function tile(title: string, figure: string, remark: string, tone?: 'warn' | 'bad' | false): HTMLElement {
  return el(
    'div.card',
    null,
    el('dt', null, title),
    el(`dd.big.${tone || ''}`, null, figure),
    el('dd.note', null, remark),
  );
}
