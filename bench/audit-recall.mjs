// Spoils seeded real tests in a temporary copy of the corpus, and counts how many the audit then gates.
// Usage: USELESS_CORPUS=folder node bench/audit-recall.mjs [seed] [tests]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extractFacts, initAst, rank } from '../dist/index.js';
import { auditRepo } from '../dist/main/pipeline/audit.js';

const [seed = '1', wanted = '200'] = process.argv.slice(2);
const corpus = process.env.USELESS_CORPUS;
const draw = (...key) =>
  createHash('sha256')
    .update([seed, ...key].join('\0'))
    .digest()
    .readUInt32BE();

/** Each takes a test's text and its assertions, located in that text. It returns null where it does not apply. */
const SPOILERS = {
  removed: (text, assertions, language) => replace(text, assertions, (written) => standIn(written, language)),
  'after return': (text, _, language) => aroundBody(text, language, ' return;', ''),
  swallowed: (text, _, language) => aroundBody(text, language, ' try {', '} catch {} '),
  'no matcher': (text, assertions, language) =>
    language === 'javascript' && assertions.every(({ start }) => /^expect\(/.test(text.slice(start)))
      ? replace(text, assertions, () => 'expect(result)')
      : null,
};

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

/** The tests that run, hold no other test, and assert in their own text. */
async function candidatesOf(repo) {
  const root = join(corpus, repo);
  const gated = new Set((await auditRepo({ root })).findings.filter((f) => f.gates).map((f) => `${f.file}:${f.line}`));
  return (await rank({ root })).flatMap(({ file, units }) =>
    units
      .filter((unit) => unit.expects > 0 && !unit.skipped && unit.tests === 1 && !gated.has(`${file}:${unit.line}`))
      .map(({ line }) => ({ repo, file, line, order: draw(repo, file, line) })),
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
    .filter(({ start, kind }) => kind !== 'implicit' && test.start <= start && start < test.end)
    .map(({ start, end }) => ({ start: start - test.start, end: end - test.start }));
  if (own.length === 0) return null;
  const options = Object.entries(SPOILERS)
    .map(([how, spoiler]) => ({ how, spoiled: spoiler(text.slice(test.start, test.end), own, language) }))
    .filter(({ spoiled }) => spoiled !== null);
  const { how, spoiled } = options[draw('how', repo, file, line) % options.length];
  writeFileSync(join(root, file), text.slice(0, test.start) + spoiled + text.slice(test.end));
  return { how, language };
}

await initAst();
const scratch = mkdtempSync(join(tmpdir(), 'useless-recall-'));
const repos = readdirSync(corpus).sort();
const byRepo = [];
for (const repo of repos) byRepo.push((await candidatesOf(repo)).sort((a, b) => a.order - b.order));
for (const repo of repos) execFileSync('cp', ['-R', join(corpus, repo), scratch]);

// The repositories take turns, and a file gives one test at most, so that no edit moves another's line.
const spoiled = [];
for (let turn = 0; spoiled.length < Number(wanted) && byRepo.some((left) => left.length > 0); turn++) {
  const left = byRepo[turn % repos.length];
  for (let test = left.shift(); test; test = left.shift()) {
    const isTaken = spoiled.some(({ repo, file }) => repo === test.repo && file === test.file);
    const edit = isTaken ? null : spoil(join(scratch, test.repo), test);
    if (edit && spoiled.push({ ...test, ...edit })) break;
  }
}

for (const repo of repos) {
  const { findings } = await auditRepo({ root: join(scratch, repo) });
  for (const test of spoiled.filter((each) => each.repo === repo)) {
    test.found = findings.some(({ file, line, gates }) => gates && file === test.file && line === test.line);
    if (!test.found) console.log(`missed (${test.how}): ${repo}/${test.file}:${test.line}`);
  }
}
const share = (tests) => `${tests.filter(({ found }) => found).length} of ${tests.length}`;
for (const key of ['how', 'language']) {
  for (const value of new Set(spoiled.map((test) => test[key]))) {
    console.log(`${value}: ${share(spoiled.filter((test) => test[key] === value))}`);
  }
}
console.log(`all: ${share(spoiled)}`);
rmSync(scratch, { recursive: true });
