/** The review as GitHub annotations and as SARIF. Both mark only lines that the change touches. */
import type { ReportingDescriptor } from 'sarif';
import { groupBy } from '../../../shared/collections.js';
import { CHANGE_KINDS, type Change, type FileLine, type LocatedChange } from '../../../shared/review.js';
import { diffsOf, type FileDiff, type Hunk } from '../../checkout/changed-lines.js';
import { repoPath } from '../../checkout/checkout.js';
import { textOrEmpty } from '../../checkout/text.js';
import { annotation, unreadAnnotation } from '../../output/annotations.js';
import { inertLine } from '../../output/inert.js';
import { gatingFirst } from '../../output/outcome.js';
import { sarifLog } from '../../output/sarif.js';
import { counted } from '../../output/wording.js';
import { helpersOf } from '../../pipeline/link/reach.js';
import type { Review } from '../../pipeline/review/review.js';
import { headingOf, messageOf, outcomeOf, summaryFields, verdictOf, warningsOf } from './report.js';
import { summaryLines } from './text.js';

/** The changes that one edit caused. `at` is absent when no changed line is left to mark, as in a deleted file. */
interface Mark {
  change: Change;
  at: FileLine | undefined;
  /** It names the test's own place, which may differ from `at`. */
  message: string;
}

export async function githubReport(review: Review): Promise<string[]> {
  const marks = (await marksOf(review)).map(({ change: { kind, gates }, at, message }) => {
    const level = gates ? 'error' : kind === 'repaired' ? 'notice' : 'warning';
    return annotation(level, { ...at, title: `useless: ${kind}` }, message);
  });
  const unread = review.unread.map((problem) =>
    unreadAnnotation({ ...problem, file: repoPath(review.revisions.after, problem.file) }),
  );
  const heading = [headingOf(review), ...summaryLines(review)].map(inertLine);
  return [...heading, ...unread, ...marks, inertLine(verdictOf(review))].map((line) => `${line}\n`);
}

export async function sarifReport(review: Review): Promise<string[]> {
  const { after } = review.revisions;
  // An alert is something to fix, which a repair is not.
  const marks = (await marksOf(review)).filter(({ change }) => change.kind !== 'repaired');
  return sarifLog({
    tool: 'useless review',
    rules: Object.entries(CHANGE_KINDS).flatMap(([id, { summary, repair }]): ReportingDescriptor[] =>
      repair === null
        ? []
        : [
            {
              id,
              shortDescription: { text: summary },
              fullDescription: { text: summary },
              help: { text: repair },
              properties: { tags: ['testing'] },
            },
          ],
    ),
    results: marks.flatMap(({ change: { kind, gates, test }, at, message }) =>
      at ? [{ ruleId: kind, gates, test, message, ...at }] : [],
    ),
    textOf: (file) => textOrEmpty(after, file),
    outcome: outcomeOf(review),
    verdict: verdictOf(review),
    warnings: [...warningsOf(review), ...marks.filter(({ at }) => !at).map(({ message }) => message)],
    notes: [],
    unread: review.unread.map((problem) => ({ ...problem, path: repoPath(after, problem.file) })),
    properties: summaryFields(review),
  });
}

async function marksOf(review: Review): Promise<Mark[]> {
  const { revisions, changes } = review;
  const diffs = await diffsOf(
    revisions,
    changes.flatMap(({ file, site }) => [file, site.file]),
  );
  const placed = gatingFirst(changes).map((change) => ({ change, at: changedLineOf(change, review, diffs) }));
  const groups = groupBy(placed, ({ change, at }) =>
    JSON.stringify([change.kind, change.gates, change.before, at ?? change.file]),
  );
  return [...groups.values()].map(([first, ...others]) => {
    const { change, at } = first as (typeof placed)[number];
    const more = others.length > 0 ? ` The same goes for ${counted(others.length, 'other test')}.` : '';
    return {
      change,
      at,
      message: `${repoPath(revisions.after, change.file)}:${change.line}: ${messageOf(change)}${more}`,
    };
  });
}

/** The changed line nearest to the cause: in the assertion, else in the test, its suites, its helpers or its file. */
function changedLineOf(change: LocatedChange, { revisions, linked }: Review, diffs: FileDiff[]): FileLine | undefined {
  const { site, unit } = change;
  const fromTop = (file: string) => repoPath(revisions.after, file);
  const mark = (file: string, hunk: Hunk, wanted: number): FileLine => {
    // After a pure deletion, the line that follows the gap is in the diff's context.
    const lines = textOrEmpty(revisions.after, file).trimEnd().split('\n').length;
    const line = hunk.count === 0 ? hunk.line + 1 : Math.min(Math.max(hunk.line, wanted), hunk.line + hunk.count - 1);
    return { file, line: Math.min(line, lines) };
  };
  const inRange = (file: string, line: number, endLine: number) => {
    const hunks = diffs.find(({ path }) => path === file)?.hunks ?? [];
    const hunk = hunks.find((each) => each.line <= endLine && each.line + Math.max(1, each.count) > line);
    return hunk && mark(file, hunk, line);
  };

  if (site.atBase) {
    const { path, hunks = [] } = diffs.find(({ oldPath }) => oldPath === fromTop(site.file)) ?? {};
    const hunk = hunks.find(
      ({ oldLine, oldCount }) => oldCount > 0 && oldLine <= site.endLine && oldLine + oldCount > site.line,
    );
    if (path && hunk) return mark(path, hunk, hunk.line + site.line - hunk.oldLine);
  }
  const direct = site.atBase ? undefined : inRange(fromTop(site.file), site.line, site.endLine);
  const file = linked.find(({ path }) => path === fromTop(change.file));
  const test = unit === null ? undefined : file?.tests[unit - 1];
  if (direct || !file || !test) return direct;

  const ranges: [string, number, number][] = [];
  for (let suite = test.parent; suite; suite = suite.parent)
    ranges.push([file.path, suite.block.line, suite.block.line]);
  for (const { module, definition } of helpersOf(file.module, test.block))
    ranges.push([module.path, definition.line, definition.endLine]);
  // A decorator or an attribute stands above the test's own line.
  const text = textOrEmpty(revisions.after, file.path);
  ranges.unshift([file.path, text.slice(0, test.block.start).split('\n').length, test.block.endLine]);
  for (const path of [file.path, ...file.helpers]) ranges.push([path, 0, Number.POSITIVE_INFINITY]);
  for (const range of ranges) {
    const found = inRange(...range);
    if (found) return found;
  }
  return undefined;
}
