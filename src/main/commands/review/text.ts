/** The review for people: as text for a terminal or a log, and as Markdown for a comment or a job summary. */
import picocolors from 'picocolors';
import { groupBy } from '../../../shared/collections.js';
import type { Change } from '../../../shared/review.js';
import { repoPath } from '../../checkout/checkout.js';
import { inertLine } from '../../output/inert.js';
import { markdownCode, markdownText } from '../../output/markdown.js';
import { gatingFirst } from '../../output/outcome.js';
import { describeProblem } from '../../output/problems.js';
import { counted } from '../../output/wording.js';
import type { Review } from '../../pipeline/review/review.js';
import { headingOf, scopeOf, summaryRows, verdictOf, warningsOf } from './report.js';

const COLUMNS = ['before', 'after', 'change'];
/** An entry names this many of its tests. */
const TESTS_SHOWN = 5;
/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_TABLE_LENGTH = 55_000;

export function summaryLines(review: Review): string[] {
  const rows = [[scopeOf(review), ...COLUMNS], ...summaryRows(review)];
  const width = Math.max(...rows.map(([name = '']) => name.length));
  return rows.map(([name = '', ...cells]) => [name.padEnd(width), ...cells.map((cell) => cell.padStart(6))].join('  '));
}

/** The changes of one file that differ only in their test, as when a suite is skipped or a helper is weakened. */
export function alike(changes: Change[]): [Change, ...Change[]][] {
  const keyOf = ({ file, kind, gates, message }: Change) => JSON.stringify([file, kind, gates, message]);
  return [...groupBy(changes, keyOf).values()] as [Change, ...Change[]][];
}

/** Gating changes come last, so that they are still on the screen with the verdict. */
export function textReport(review: Review, stream = process.stdout): string[] {
  const colors = picocolors.createColors(Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
  const entry = (group: [Change, ...Change[]]): string[] => {
    const [{ file, line, kind, gates }] = group;
    const paint = gates ? colors.red : kind === 'repaired' ? colors.green : colors.yellow;
    const count = group.length > 1 ? ` (${group.length} tests)` : '';
    const fields = fieldsOf(group).map(([label, text]) => colors.dim(`  ${label.padEnd(8)}`) + inertLine(text));
    return [`${inertLine(`${file}:${line}`)}  ${paint(kind)}${count}`, ...fields];
  };
  const section = (title: string, effect: string, changes: Change[]) =>
    changes.length === 0
      ? []
      : [[colors.bold(`${title} (${changes.length}): ${effect}`)], ...alike(changes).map(entry)];
  const { changes } = review;
  const paragraphs = [
    [colors.bold(inertLine(headingOf(review)))],
    ...(review.summary.scope === 'suite' || review.summary.files > 0 ? [summaryLines(review)] : []),
    ...section(
      'To note',
      'these do not fail --check',
      changes.filter(({ gates }) => !gates),
    ),
    ...section(
      'Gating',
      'these fail --check',
      changes.filter(({ gates }) => gates),
    ),
    [colors.bold(inertLine(verdictOf(review)))],
  ];
  return [`${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`];
}

function fieldsOf(group: [Change, ...Change[]]): [label: string, text: string][] {
  const [change] = group;
  const { test, before, after, gates, repair } = change;
  const named = group.slice(0, TESTS_SHOWN).map((each) => `${each.line}: ${each.test}`);
  const rest = group.length > TESTS_SHOWN ? [`and ${group.length - TESTS_SHOWN} more`] : [];
  const tests = group.length > 1 ? [...named, ...rest] : [test];
  const fields: [string, string | null][] = [
    ...tests.map((text, index): [string, string | null] => [index === 0 ? 'test' : '', text]),
    ['change', withoutCode(change)],
    ['before', before],
    ['after', after],
    ['repair', gates ? repair : null],
  ];
  return fields.filter((field): field is [string, string] => field[1] !== null);
}

/** The message of a change whose code is shown apart. */
function withoutCode({ message, before, after }: Change): string {
  if (before === null) return message;
  return message.replace(after === null ? `: \`${before}\`` : `: \`${before}\` is now \`${after}\``, '');
}

export function markdownReport(review: Review): string[] {
  const row = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const groups = alike(gatingFirst(review.changes));
  const rows: string[] = [];
  let length = 0;
  for (const group of groups) {
    const line = row(cellsOf(review, group));
    length += line.length;
    if (length > MAX_TABLE_LENGTH) break;
    rows.push(line);
  }
  const unshown = groups.slice(rows.length).flat().length;
  const caveats = [...review.unread.map(describeProblem), ...warningsOf(review)];
  const paragraphs = [
    ['### What this change did to the tests'],
    [`**${prose(verdictOf(review))}** ${prose(headingOf(review))}.`],
    rows.length > 0 ? [row(['Kind', 'Where', 'Test', 'Change']), '|---|---|---|---|', ...rows] : [],
    unshown > 0 ? [`And ${counted(unshown, 'more change')}, which \`useless review\` lists.`] : [],
    [row([scopeOf(review), ...COLUMNS]), '|---|---:|---:|---:|', ...summaryRows(review).map(row)],
    caveats.slice(0, 20).map((caveat) => `- ${prose(caveat)}`),
  ];
  return [
    `${paragraphs
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join('\n'))
      .join('\n\n')}\n`,
  ];
}

function cellsOf({ revisions }: Review, group: [Change, ...Change[]]): string[] {
  const [change] = group;
  const { kind, gates, file, line, test, before, after } = change;
  const code = Object.entries({ before, after }).flatMap(([label, text]) =>
    text === null ? [] : `${label}: ${markdownCode(text)}`,
  );
  return [
    gates ? `**${kind}** (gates)` : kind,
    markdownCode(`${repoPath(revisions.after, file)}:${line}`),
    prose(test ?? '') + (group.length > 1 ? ` and ${group.length - 1} more` : ''),
    [prose(withoutCode(change)), ...code].join('<br>'),
  ];
}

/** In a comment, `@name` notifies somebody and `#12` links to an issue. A zero-width space prevents both. */
function prose(text: string): string {
  return markdownText(text).replace(/(?<!&)[@#](?=\w)/g, '$&&#8203;');
}
