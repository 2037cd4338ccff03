// Weakens one assertion in each of some seeded real tests, in temporary clones, and counts how many a review reports.
// Usage: USELESS_CORPUS=folder node bench/review-recall.mjs [seed] [tests]
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractFacts, initAst } from '../dist/index.js';
import { openCheckout } from '../dist/main/checkout/checkout.js';
import { findTestFiles } from '../dist/main/checkout/test-files.js';
import { withPool } from '../dist/main/pipeline/pool.js';
import { review, withClone } from './reviewing.mjs';
import { drawing } from './seeded.mjs';

const [seed = '1', wanted = '200'] = process.argv.slice(2);
const corpus = process.env.USELESS_CORPUS;
const draw = drawing(seed);

/** An argument with no comma outside its brackets and quotes. */
const ARG = String.raw`(?:[^,()[\]{}'"\x60]|'[^'\n]*'|"[^"\n]*"|\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\]|\{[^{}]*\})+`;
/** To ask for a value where nothing was expected is a new expected value, and no weakening. */
const SOMETHING = String.raw`(?!\s*(?:undefined|null|None|nil|void 0)\b)`;
const TEXT = String.raw`(?:'[^'\n]+'|"[^"\n]+")`;
const EQUAL = String.raw`(?<!\.not)\.(?:toBe|toEqual|toStrictEqual)`;
const ASSERT_EQUAL = String.raw`assert\.(?:equal|strictEqual|deepEqual|deepStrictEqual)`;
const pattern = (...parts) => new RegExp(String.raw(...parts), 's');

/** Each edit reads only the assertion's text, so it does not depend on how the review grades assertions. */
const EDITS = {
  removed: [
    [/^assert\s.*/s, 'pass'],
    [/^(?:expect|assert|t\.|Assert\.|XCTAssert|#expect).*/s, ''],
  ],
  'exact to presence': [
    [pattern`${EQUAL}\(${SOMETHING}.+\)$`, '.toBeDefined()'],
    [pattern`(?<!\.not)\.toHaveBeenCalledWith\(.+\)$`, '.toHaveBeenCalled()'],
    [pattern`${ASSERT_EQUAL}\((${ARG}),${SOMETHING}${ARG}\)$`, 'assert.ok($1)'],
    [pattern`^t\.(?:is|deepEqual)\((${ARG}),${SOMETHING}${ARG}\)$`, 't.truthy($1)'],
    [pattern`^assert ([\w.]+(?:\([^()]*\)|\[[^[\]]*\])?) == ${SOMETHING}${ARG}$`, 'assert $1 is not None'],
    [pattern`^Assert\.(?:Equal|AreEqual)\(${SOMETHING}${ARG},(${ARG})\)$`, 'Assert.NotNull($1)'],
    [pattern`Is\.EqualTo\(${SOMETHING}${ARG}\)\)$`, 'Is.Not.Null)'],
    [pattern`^XCTAssertEqual\((${ARG}),${SOMETHING}${ARG}\)$`, 'XCTAssertNotNil($1)'],
  ],
  'exact to partial': [
    [pattern`${EQUAL}\((${TEXT})\)$`, '.toContain($1)'],
    [pattern`${EQUAL}\((\{\s*\w.*\})\)$`, '.toMatchObject($1)'],
    [pattern`${EQUAL}\((\d+)\)$`, '.toBeGreaterThanOrEqual($1)'],
    [pattern`^assert ([\w.]+(?:\([^()]*\)|\[[^[\]]*\])?) == (b?${TEXT})$`, 'assert $2 in $1'],
    [pattern`^Assert\.Equal\((${TEXT},${ARG})\)$`, 'Assert.Contains($1)'],
    [pattern`Is\.EqualTo\((${TEXT})\)\)$`, 'Does.Contain($1))'],
    [pattern`^XCTAssertEqual\((${ARG}), (\d+)\)$`, 'XCTAssertGreaterThanOrEqual($1, $2)'],
  ],
  'partial to presence': [
    [/(?<!\.not)\.(?:toContain|toMatch|toMatchObject)\(.+\)$/s, '.toBeDefined()'],
    [pattern`^assert b?${TEXT} in ([\w.]+(?:\([^()]*\))?)$`, 'assert $1 is not None'],
  ],
  'message dropped': [
    [pattern`(?<!\.not)\.(toThrow(?:Error)?)\(\s*(?:${TEXT}|/.+/\w*)\s*,?\s*\)$`, '.$1()'],
    [pattern`^(pytest\.raises\(\s*[\w.]+),\s*match=r?${TEXT},?\s*\)`, '$1)'],
    [pattern`^(assert\.throws\(.*\}),\s*/[^\n]+/\)$`, '$1)'],
  ],
  'tolerance widened': [
    [pattern`(?<!\.not)\.toBeCloseTo\((${ARG})(?:,\s*[1-9]\d*)?\)$`, '.toBeCloseTo($1, 0)'],
    [pattern`${EQUAL}\((\d+\.\d+)\)$`, '.toBeCloseTo($1, 0)'],
    [/^(assert [\w.]+ == )(\d+\.\d+)$/, '$1pytest.approx($2, abs=10)'],
    [/accuracy: 0\.\d+\)$/, 'accuracy: 10)'],
  ],
};

/** Every edit that an assertion of the file's running tests allows. */
function editsOf(repo, file) {
  const text = readFileSync(join(corpus, repo, file), 'utf8')
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n');
  const { blocks, assertions, language } = extractFacts(file, text);
  const standsAlone = ({ start, end }) =>
    /\n[ \t]*(?:await |with )?$/.test(text.slice(Math.max(0, start - 80), start)) &&
    /^(?:[;:]?\n| as )/.test(text.slice(end, end + 4));
  return assertions.filter(standsAlone).flatMap(({ start, end, line }) => {
    const around = blocks.filter((block) => block.start <= start && end <= block.end);
    const test = around.findLast(({ kind }) => kind === 'test');
    if (!test || around.some(({ skipped }) => skipped)) return [];
    const before = text.slice(start, end);
    return Object.entries(EDITS).flatMap(([way, edits]) => {
      const [from, to] = edits.find(([each]) => each.test(before)) ?? [];
      if (!from) return [];
      const after = before.replace(from, to);
      const edited = () => text.slice(0, start).replace(after === '' ? /await $/ : /$/, '') + after + text.slice(end);
      return { repo, file, line, language, way, before, after, edited, order: draw(repo, file, line, way) };
    });
  });
}

await initAst();
const repos = readdirSync(corpus).sort();
const FILES_PER_REPO = 40;
const options = [];
for (const repo of repos) {
  const { candidates } = findTestFiles(await openCheckout(join(corpus, repo)));
  const files = candidates.toSorted((a, b) => draw(repo, a) - draw(repo, b)).slice(0, FILES_PER_REPO);
  options.push(...files.flatMap((file) => editsOf(repo, file)));
}
options.sort((a, b) => a.order - b.order);

// The repositories take turns within each way, and a file gives one test at most.
const ways = Object.keys(EDITS);
const chosen = [];
const isFree = (edit) => !chosen.some(({ repo, file }) => repo === edit.repo && file === edit.file);
for (let turn = 0; chosen.length < Number(wanted) && options.some(isFree); turn++) {
  const [way, repo] = [ways[turn % ways.length], repos[Math.floor(turn / ways.length) % repos.length]];
  const edit = options.find((each) => each.way === way && each.repo === repo && isFree(each));
  if (edit) chosen.push(edit);
}

await withPool({ jobs: 1 }, async (extract) => {
  for (const [repo, edits] of repos.map((repo) => [repo, chosen.filter((edit) => edit.repo === repo)])) {
    if (edits.length === 0) continue;
    await withClone(repo, async (root) => {
      for (const { file, edited } of edits) writeFileSync(join(root, file), edited());
      const { changes } = await review(extract, root, 'HEAD');
      for (const edit of edits) {
        const { file, line, way, before, after } = edit;
        edit.found = changes.some((change) => change.file === file && /weakened|cannot-fail/.test(change.kind));
        if (!edit.found) console.log(`missed (${way}) ${repo}/${file}:${line}: ${before} → ${after}`);
      }
    });
  }
});

const share = (edits) => `${edits.filter(({ found }) => found).length} of ${edits.length}`;
console.log(`reported: ${share(chosen)}`);
for (const key of ['way', 'language']) {
  for (const value of new Set(chosen.map((edit) => edit[key]))) {
    console.log(`  ${value}: ${share(chosen.filter((edit) => edit[key] === value))}`);
  }
}
