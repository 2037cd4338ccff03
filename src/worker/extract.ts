/** Turns one file's text into facts, in the same steps for every language. */
import { InputError } from '../shared/errors.js';
import type { Exemption, ExtractOptions, Facts, Point } from '../shared/facts.js';
import type { Range } from '../shared/ranges.js';
import { hashLines } from './analysis/line-hashes.js';
import { excuseNullGuards } from './analysis/null-guards.js';
import { describeTest } from './analysis/observation.js';
import { notePurposes } from './analysis/purpose.js';
import { recordReach } from './analysis/reach.js';
import { csharp } from './csharp/front-end.js';
import { applyRules } from './flaws/flaws.js';
import type { FrontEnd, ParsedFile } from './front-end.js';
import { javascript } from './javascript/front-end.js';
import { Source } from './parse/tree.js';
import { python } from './python/front-end.js';
import { swift } from './swift/front-end.js';

const FRONT_ENDS = [javascript, python, csharp, swift];

let ready = false;

/** Loads every grammar, after which {@link extractFacts} parses. */
export async function initAst(): Promise<void> {
  await Promise.all(FRONT_ENDS.flatMap(({ extensions, prepare }) => extensions.map((end) => prepare(`file.${end}`))));
  ready = true;
}

/** Whether {@link initAst} has finished. */
export function astReady(): boolean {
  return ready;
}

/** Loads only the grammar that `file` needs. Pass the same `ast` to {@link extractFacts} afterwards. */
export async function prepareFor(file: string, { ast } = { ast: true }): Promise<void> {
  const frontEnd = frontEndFor(file);
  // Only JavaScript can be read without its grammar.
  if (ast || frontEnd !== javascript) await frontEnd.prepare(file);
}

/** What `text` says about its tests. Before {@link initAst}, JavaScript is parsed by Babel. */
export function extractFacts(file: string, text: string, options: Partial<ExtractOptions> = {}): Facts {
  const source = sourceOf(text);
  const { language, read } = frontEndFor(file);
  const given = { testSide: true, ast: ready, ...options };
  const parsed = read(file, source, given);
  const testSide = given.testSide || parsed.looksLikeTests();
  return {
    language,
    lines: source.lines,
    testSide,
    syntaxErrors: inOrder(parsed.errors.map((error) => source.span(error))),
    ...(testSide ? testFactsOf(parsed, source) : noTestFacts()),
    imports: parsed.imports,
    exports: parsed.exports?.(testSide) ?? [],
    definitions: parsed.symbols.definitions,
    targets: parsed.symbols.targets,
    titleSeparator: parsed.titleSeparator,
  };
}

/** The `lineHashes` of a file that parses cleanly and surely holds a test, at half the cost of its facts. Else null. */
export function skimLines(file: string, text: string, options: ExtractOptions): number[] | null {
  const source = sourceOf(text);
  const { errors, comments, skim } = frontEndFor(file).read(file, source, options);
  const boilerplate = errors.length === 0 && skim?.();
  return boilerplate ? hashLines(source.text, [...comments, ...boilerplate]) : null;
}

function sourceOf(text: string): Source {
  return new Source(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
}

function frontEndFor(file: string): FrontEnd {
  const extension = file.slice(file.lastIndexOf('.') + 1).toLowerCase();
  const frontEnd = FRONT_ENDS.find(({ extensions }) => extensions.includes(extension));
  if (!frontEnd) throw new InputError(`${file} is not in a language that useless reads`);
  return frontEnd;
}

function testFactsOf({ readTests, comments, symbols }: ParsedFile, source: Source) {
  const { context, boilerplate, presumed = [], uses, ...tests } = readTests();
  const { blocks, mocks, effects, gates } = tests;
  const flaws = applyRules(context, blocks);
  const assertions = [...context.checks.map(({ assertion }) => assertion), ...presumed];
  for (const facts of [blocks, mocks, effects, gates, assertions, flaws]) inOrder<Point>(facts);
  for (const block of blocks) if (block.kind === 'test') describeTest(block, source.text);
  notePurposes(blocks, comments, context);
  excuseNullGuards(context.checks, context.view);
  return {
    ...tests,
    assertions,
    flaws,
    ...recordReach(uses, { source, blocks, mocks, checks: context.checks }, symbols.definitions),
    references: symbols.references({ blocks, flaws, assertions }),
    exemptions: findExemptions(comments, source),
    lineHashes: hashLines(source.text, [...comments, ...boilerplate]),
  };
}

function noTestFacts() {
  const located = { blocks: [], assertions: [], mocks: [], effects: [], gates: [], flaws: [], exemptions: [] };
  return { ...located, references: [], runner: null, lineHashes: [] };
}

function inOrder<Fact extends Point>(facts: Fact[]): Fact[] {
  return facts.sort((a, b) => a.start - b.start);
}

/** The comments that record a deliberate case. One without a reason records nothing. */
function findExemptions(comments: Range[], source: Source): Exemption[] {
  const { text } = source;
  return comments.flatMap((comment) => {
    const reason = /cant-fail-ok:[ \t]*(.*?)\s*(?:\*\/)?$/m.exec(source.of(comment))?.[1];
    if (!reason) return [];
    const before = text.slice(text.lastIndexOf('\n', comment.start) + 1, comment.start);
    const gap = /^[ \t]*\n[ \t]*/.exec(text.slice(comment.end))?.[0];
    const above = before.trim() === '' && gap !== undefined ? comment.end + gap.length : undefined;
    // A block comment exempts what follows its last line.
    return [{ start: comment.start, line: source.span(comment).endLine, reason, above }];
  });
}
