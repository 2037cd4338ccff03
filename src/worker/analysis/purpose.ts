/** What a test says that it is for, where that needs no assertion. It reads words, so every language shares it. */
import type { Block, Purpose } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import { checksIn, type FlawContext } from '../flaws/context.js';
import { find, type Node } from '../parse/tree.js';
import { type Check, ONLY_CONSTANTS } from './checks.js';
import {
  acceptsSyntax,
  isBenchmarkMark,
  kindOfPath,
  kindOfProse,
  kindOfSuite,
  kindOfTitle,
  promisesResult,
} from './purpose-words.js';
import type { View } from './view.js';

const LONGEST_QUOTE = 100;
const DOCSTRING = /^\s*[ru]?("""|'''|"|')([\s\S]*?)\1/i;
const COMMENT_MARKS = /^\s*(?:\/\/+|\/\*+|\*+(?!\/)|#+(?!\d))|\*+\/\s*$|<\/?\w+>/gm;
/** A comment that holds disabled code or a plan says nothing about what the test is for today. */
const NO_STATEMENT =
  /\b(?:TODO|FIXME|XXX|[Ww]ork.?around)\b|^\s*(?:await )?(?:expect|assert|XCTAssert)[\w.]*\(|^\s*assert .*[=(]/;
const MODULE_MARK = /^pytestmark\b.*\bmark\.benchmark\b/m;
/** Running one of these can throw, although it calls nothing. */
const DECLARATION = /\b(?:class|import|interface|struct|type)\s/;

/** Sets `purpose` on each test that states one, and whose body can live up to it. */
export function notePurposes(blocks: Block[], comments: Range[], context: FlawContext): void {
  const { view } = context;
  const notes = joinedComments(comments, view);
  const functions = [...context.tests].filter((node) => node !== undefined);
  const suites = blocks.filter(({ kind }) => kind === 'suite');
  const ofSuites = new Map(suites.map((suite) => [suite, purposeOfSuite(suite, view)]));
  const ofModule = markIn(MODULE_MARK.exec(view.source.text)?.[0] ?? '');

  for (const test of blocks.filter(({ kind }) => kind === 'test')) {
    const own = touching(functions, test).find((node) => contains(test, node));
    const body = view.as('function', own)?.body;
    const inherited = touching(suites, test).flatMap((suite) => (contains(suite, test) && ofSuites.get(suite)) || []);
    const candidates = [
      markIn(view.text({ start: test.start, end: body?.start ?? test.start }).replace(test.title, '')),
      stated(kindOfTitle(test.title), 'title', test.title),
      stated(acceptsSyntax(test.title, view.text(body)) ? 'accepted' : undefined, 'title', test.title),
      ...purposesInProse(test, body, notes, view),
      stated('accepted', 'last call', finalValidator(body, view)),
      ...inherited.reverse(),
      ofModule,
    ].filter((purpose) => purpose !== undefined);
    if (candidates.length === 0) continue;

    const markers = checksIn(test, context).filter((check) => isMarker(check, view));
    const code = body && codeOf(body, [...touching(comments, body), ...markers.map(({ node }) => node)], view);
    const runs = !test.empty && (markers.length === 0 || /[\w>\])]\s*\(/.test(code ?? ''));
    if (body && catchesEverything(body, context)) continue;
    const purpose = candidates
      .filter(({ source }) => source === 'mark' || !promisesResult(test.title))
      // "Does not throw" says the most, and is the only one that accounts for a marker or a dropped comparison.
      .sort((a, b) => Number(b.kind === 'does-not-throw') - Number(a.kind === 'does-not-throw'))
      .find(({ kind }) => runs || DECLARATION.test(code ?? '') || (kind === 'compiles' && /[:<=]/.test(code ?? '')));
    if (purpose) test.purpose = { ...purpose, markers: markers.length };
  }
}

/** Gives a test's own purpose, or else that of its file's path, which facts cannot hold since they are cached by content. */
export function purposesIn(path: string): (test: Block) => Purpose | undefined {
  const { kind, part = '' } = kindOfPath(path) ?? {};
  return ({ purpose, title, empty }) => {
    if (purpose || empty || !kind) return purpose;
    return kind === 'benchmark' || !promisesResult(title) ? stated(kind, 'path', part) : undefined;
  };
}

function stated(kind: Purpose['kind'] | undefined, source: Purpose['source'], words: string): Purpose | undefined {
  if (!kind || !words) return undefined;
  const characters = [...words.trim().replace(/\s+/g, ' ')];
  const quote = characters.slice(0, LONGEST_QUOTE).join('') + (characters.length > LONGEST_QUOTE ? '…' : '');
  return { kind, source, quote, markers: 0 };
}

/** A validator whose result is dropped can only answer by throwing, so a test that ends in one says what it checks. */
function finalValidator(body: Node | undefined, view: View): string {
  const last = body && view.as('statement', view.stepsOf(body).at(-1))?.expression;
  const { name = '' } = view.as('call', last) ?? {};
  return /^_?(?:validate|ensure)/i.test(name) ? name : '';
}

/** `header` is what comes before a body: decorators, attributes and parameters. */
function markIn(header: string): Purpose | undefined {
  const line = header.split('\n').find(isBenchmarkMark);
  return line === undefined ? undefined : stated('benchmark', 'mark', line);
}

function purposeOfSuite(suite: Block, view: View): Purpose | undefined {
  const text = view.text(suite);
  const header = text.slice(0, Math.max(0, text.search(/^[^@[\n]*\S/m)));
  return markIn(header) ?? stated(kindOfSuite(suite.title), 'suite', suite.title);
}

/** From its docstring, and the comments in it, at the end of its last line or right above it. */
function purposesInProse(test: Block, body: Node | undefined, notes: Note[], view: View): (Purpose | undefined)[] {
  const { text } = view.source;
  const lineStart = text.lastIndexOf('\n', test.start) + 1;
  const lineEnd = text.indexOf('\n', test.end - 1);
  const near = touching(notes, { start: lineStart - 1, end: lineEnd < 0 ? text.length : lineEnd });
  const inSentences = (prose: string, source: Purpose['source']) =>
    prose
      .split(/(?<=[.!?])\s+|\n\s*\n/)
      .filter((sentence) => !NO_STATEMENT.test(sentence))
      .map((sentence) => stated(kindOfProse(sentence, source === 'docstring'), source, sentence));
  return [
    ...inSentences(DOCSTRING.exec(view.text(body))?.[2] ?? '', 'docstring'),
    ...near
      .filter(({ start, isAlone }) => isAlone || start >= test.start)
      .flatMap((note) => inSentences(view.text(note).replace(COMMENT_MARKS, ''), 'comment')),
  ];
}

/** `isAlone`: no code comes before it on its line. */
type Note = Range & { isAlone: boolean };

/** Comments on consecutive lines of their own are one note, since a sentence may run across them. */
function joinedComments(comments: Range[], { source: { text } }: View): Note[] {
  const notes: Note[] = [];
  for (const { start, end } of comments.toSorted((a, b) => a.start - b.start)) {
    const isAlone = text.slice(text.lastIndexOf('\n', start) + 1, start).trim() === '';
    const last = notes.at(-1);
    if (last?.isAlone && /^[ \t]*\n[ \t]*$/.test(text.slice(last.end, start))) last.end = end;
    else notes.push({ start, end, isAlone });
  }
  return notes;
}

/** An assertion on literals, such as `assert True`, which is there only to mark the end of the test. */
function isMarker({ assertion, claims, vacuous }: Check, view: View): boolean {
  if (assertion.flaw?.rule !== 'always-true') return false;
  if (vacuous) return vacuous === ONLY_CONSTANTS;
  return claims.every(({ left, right }) => view.as('literal', left) && (!right || view.as('literal', right)));
}

/** The text of a body without its docstring and the `omitted` ranges. */
function codeOf(body: Range, omitted: Range[], view: View): string {
  let [code, at] = ['', body.start];
  for (const { start, end } of omitted.toSorted((a, b) => a.start - b.start)) {
    code += view.source.text.slice(at, Math.max(at, start));
    at = Math.max(at, end);
  }
  return (code + view.source.text.slice(at, body.end)).replace(DOCSTRING, '');
}

/** The test ends in a `try` that drops any error, and runs nothing outside it but declarations. Not even a throw fails it. */
function catchesEverything(body: Node, context: FlawContext): boolean {
  const { view } = context;
  const canFail = (check: Check) => !check.assertion.flaw;
  const steps = view.stepsOf(body).filter((step) => {
    const isDeclaration = view.as('assign', view.as('statement', step)?.expression ?? step);
    const isAction =
      view.as('try', step) || (view.as('statement', step) && find(step, (node) => !!view.as('call', node)));
    return isAction && !isDeclaration;
  });
  const dropsErrors = (step: Node) =>
    view
      .as('try', step)
      ?.handlers.some(
        ({ node, caught }) =>
          caught.every((name) => /^(?:System\.|Base)?Exception$/.test(name)) &&
          !checksIn(node, context).some(canFail) &&
          !/\b(?:throw|raise)\b/.test(view.text(node)),
      );
  return steps.length > 0 && steps.every(dropsErrors);
}
