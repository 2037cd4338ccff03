// Spoils seeded real tests in a temporary copy of the corpus, and counts how many the audit then gates.
// Usage: USELESS_CORPUS=folder node bench/audit-recall.mjs [seed] [tests]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extractFacts, initAst } from '../dist/index.js';
import { auditRepo } from '../dist/main/pipeline/repo.js';
import { drawing } from './seeded.mjs';

const [seed = '1', wanted = '200'] = process.argv.slice(2);
const corpus = process.env.USELESS_CORPUS;
const draw = drawing(seed);

/**
 * Each takes a test's text and its assertions, located in that text. It returns null where the test could still fail:
 * a compiler's check outlives a `return`, and a `catch` stops only what throws in the test's own frame.
 */
const SPOILERS = {
  removed: (text, assertions, language) => replace(text, assertions, (written) => standIn(written, language)),
  'after return': (text, assertions, language) =>
    assertions.every(({ kind }) => kind !== 'type') ? aroundBody(text, language, ' return;', '') : null,
  swallowed: (text, assertions, language) =>
    assertions.every((each) => isStatement(text, each, /^(?:expect\(|assert\b)/) && isInOwnFrame(text, each))
      ? aroundBody(text, language, ' try {', '} catch {} ')
      : null,
  'no matcher': (text, assertions, language) =>
    language === 'javascript' && assertions.every((each) => isStatement(text, each, /^expect\(/))
      ? replace(text, assertions, () => 'expect(result)')
      : null,
};

function isStatement(text, { start }, opening) {
  return /\n[ \t]*(?:await )?$/.test(text.slice(0, start)) && opening.test(text.slice(start));
}

/** Indented as the first line of the body is. */
function isInOwnFrame(text, { start }) {
  return /\n([ \t]*)\S/.exec(text)?.[1] === /\n([ \t]*).*$/.exec(text.slice(0, start))?.[1];
}

function standIn(written, language) {
  if (language === 'python') return /^assert\s/.test(written) ? 'pass' : 'nothing()';
  return 'nothing()';
}

function replace(text, assertions, by) {
  const outermost = assertions.filter((a) => !assertions.some((b) => b !== a && b.start < a.start && a.end <= b.end));
  return outermost.reduceRight((rest, { start, end }) => {
    const written = text.slice(start, end);
    return rest.slice(0, start) + by(written) + rest.slice(end);
  }, text);
}

function aroundBody(text, language, before, after) {
  const opening = language === 'javascript' && /(?:=>|function\s*\w*\([^)]*\))\s*\{(?=\n)/.exec(text);
  if (!opening || text.slice(0, opening.index).includes('\n')) return null;
  const [from, to] = [opening.index + opening[0].length, text.search(/\}(?:,\s*[\d_]+)?\s*\)$/)];
  return to < from ? null : text.slice(0, from) + before + text.slice(from, to) + after + text.slice(to);
}

/**
 * The tests that run, hold no other test, and assert in their own text. A test `standsAlone` when that text is all
 * that could fail it. Any other keeps a helper, a teardown or a compiler's check, however it is spoiled.
 */
async function candidatesOf(repo) {
  const { findings, record } = await auditRepo({ root: join(corpus, repo) });
  const gated = new Set(findings.filter(({ gates }) => gates).map(({ file, line }) => `${file}:${line}`));
  const isOwn = ({ origin, matcher }) => origin === 'own' && matcher !== 'compiler';
  return record.files.flatMap(({ signals: { file, units }, audit }) =>
    units.flatMap(({ line, expects, skipped, tests }, index) => {
      if (expects === 0 || skipped || tests > 1 || gated.has(`${file}:${line}`)) return [];
      return { repo, file, line, standsAlone: audit.tests[index].oracles.every(isOwn), order: draw(repo, file, line) };
    }),
  );
}

/** Rewrites one test in place, and says how; null when its assertions are all in helpers. */
function spoil(root, { repo, file, line }) {
  const text = readFileSync(join(root, file), 'utf8')
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n');
  const { blocks, assertions, language } = extractFacts(file, text);
  const test = blocks.find((block) => block.kind === 'test' && block.line === line);
  const own = assertions
    // A throw, a plan or `done(error)` is spoiled with the rest. What the compiler checks cannot be cut out.
    .filter(
      ({ start, kind, matcher }) =>
        (kind !== 'implicit' || matcher === 'plan') && test.start <= start && start < test.end,
    )
    .map(({ start, end, kind }) => ({ kind, start: start - test.start, end: end - test.start }));
  if (own.every(({ kind }) => kind === 'implicit')) return null;
  const options = Object.entries(SPOILERS)
    .map(([how, spoiler]) => ({ how, spoiled: spoiler(text.slice(test.start, test.end), own, language) }))
    .filter(({ spoiled }) => spoiled !== null);
  const { how, spoiled } = options[draw('how', repo, file, line) % options.length];
  writeFileSync(join(root, file), text.slice(0, test.start) + spoiled + text.slice(test.end));
  return { how, language };
}

function liveOracles({ files }, { file, line }) {
  const { signals, audit } = files.find(({ signals }) => signals.file === file);
  const { oracles = [] } = audit.tests[signals.units.findIndex((unit) => unit.line === line)] ?? {};
  return [
    ...new Set(oracles.filter(({ flawRule }) => !flawRule).map((o) => `${o.origin} ${o.kind} ${o.matcher}`)),
  ].join(', ');
}

await initAst();
const scratch = mkdtempSync(join(tmpdir(), 'useless-recall-'));
const repos = readdirSync(corpus).sort();
const byRepo = [];
for (const repo of repos) byRepo.push((await candidatesOf(repo)).sort((a, b) => a.order - b.order));
for (const repo of repos) execFileSync('cp', ['-R', join(corpus, repo), scratch]);

const spoiled = [];

/** The repositories take turns, and a file gives one test at most, so that no edit moves another's line. */
function spoilSample(sample, isEligible) {
  const queues = byRepo.map((tests) => tests.filter(isEligible));
  const goal = spoiled.length + Number(wanted);
  for (let turn = 0; spoiled.length < goal && queues.some((left) => left.length > 0); turn++) {
    const left = queues[turn % repos.length];
    for (let test = left.shift(); test; test = left.shift()) {
      const isTaken = spoiled.some(({ repo, file }) => repo === test.repo && file === test.file);
      const edit = isTaken ? null : spoil(join(scratch, test.repo), test);
      if (edit && spoiled.push({ sample, ...test, ...edit })) break;
    }
  }
}
spoilSample('any test', () => true);
spoilSample('standing alone', ({ standsAlone }) => standsAlone);

for (const repo of repos) {
  const { findings, record } = await auditRepo({ root: join(scratch, repo) });
  for (const test of spoiled.filter((each) => each.repo === repo)) {
    test.found = findings.some(({ file, line, gates }) => gates && file === test.file && line === test.line);
    if (!test.found)
      console.log(
        `missed (${test.sample}, ${test.how}) ${repo}/${test.file}:${test.line}: ${liveOracles(record, test)}`,
      );
  }
}
const share = (tests) => `${tests.filter(({ found }) => found).length} of ${tests.length}`;
for (const sample of new Set(spoiled.map((test) => test.sample))) {
  const tests = spoiled.filter((test) => test.sample === sample);
  console.log(`${sample}: ${share(tests)}`);
  for (const key of ['how', 'language', 'standsAlone']) {
    for (const value of new Set(tests.map((test) => test[key]))) {
      console.log(`  ${key} ${value}: ${share(tests.filter((test) => test[key] === value))}`);
    }
  }
}
rmSync(scratch, { recursive: true });
