/** Recognises tests in the formats that no front end reads. A path only suggests a test; the content confirms it. */
import { posix } from 'node:path';
import type { Checkout } from './checkout.js';
import { isInTestFolder } from './test-paths.js';
import { readText } from './text.js';

interface Format {
  name: string;
  extension: RegExp;
  /** What declares a test, as opposed to a helper, a component or a script. */
  test: RegExp;
  /** Its tests need no test-like path: they lie among production code, or the format holds nothing else. */
  anywhere?: boolean;
}

/** `it('…'`, `QUnit.test("…"` and CoffeeScript's `describe '…', ->`, at the start of a line. */
const JS_TEST =
  /^[ \t]*(?:(?:QUnit|Deno|t|tap)\.)?[fx]?(?:it|test|describe|specify|suite)(?:\.\w+)*(?:\(\s*['"`]|[ \t]+['"`].*['"`][ \t]*,|\.each\b)/m;
const JS_ASSERTION = /(?<![\w.])(?:expect|assert(?:\.\w+)?)(?:\(|[ \t]+[\w'"@])|\.should\./;
const JVM_TEST =
  /^[ \t]*@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|\bvoid test\w*\(\)|\bextends (?:\w*(?:Spec|Suite)|Specification)\b|: \w+Spec\(/m;
const DOTNET_TEST = /(?:\[<?|<)(?:\w+\.)*(?:Fact|Theory|Test|TestCase|TestMethod|Property|Tests)(?:\(|>|\])/;

const FORMATS: Format[] = [
  { name: 'CoffeeScript', extension: /^(?:coffee|litcoffee|cjsx|iced)$/, test: JS_TEST },
  { name: 'Civet', extension: /^civet$/, test: JS_TEST },
  { name: 'LiveScript', extension: /^ls$/, test: JS_TEST },
  { name: 'ReScript', extension: /^res?$/, test: JS_TEST },
  { name: 'Imba', extension: /^imba$/, test: JS_TEST },
  { name: 'JavaScript with an unusual extension', extension: /^(?:es6?|jsm|ets)$/, test: JS_TEST },
  { name: 'Vue', extension: /^vue$/, test: JS_TEST },
  { name: 'Svelte', extension: /^svelte$/, test: JS_TEST },
  { name: 'Astro', extension: /^astro$/, test: JS_TEST },
  { name: 'Marko', extension: /^marko$/, test: JS_TEST },
  { name: 'HTML', extension: /^html?$/, test: JS_TEST },
  { name: 'Cython', extension: /^pyx$/, test: /^[ \t]*def test_/m },
  { name: 'Jupyter', extension: /^ipynb$/, test: /^[ \t]*" *def test_/m },
  { name: 'Robot Framework', extension: /^robot$/, test: /^\*+ ?Test Cases?\b/im, anywhere: true },
  { name: 'Gherkin', extension: /^feature$/, test: /^[ \t]*(?:Scenario\b.*:|Example:|# *language:)/m, anywhere: true },
  { name: 'Bats', extension: /^bats$/, test: /^[ \t]*@test\b|# *@test\b/m, anywhere: true },
  { name: 'shUnit2', extension: /^(?:sh|bash)$/, test: /^[ \t]*(?:\.|source)[ \t].*\bshunit2\b/m },
  { name: 'Pester', extension: /^ps1$/, test: /^[ \t]*It[ \t]+['"].*\{/im },
  { name: 'Objective-C', extension: /^mm?$/, test: /^-[ \t]*\(void\)[ \t]*test|^(?:Quick)?SpecBegin\(|^SPEC_BEGIN\(/m },
  { name: 'F#', extension: /^fsx?$/, test: either(DOTNET_TEST, /\btest(?:Case|List|Property)\w*[ \t]+"/) },
  { name: 'Visual Basic', extension: /^vb$/, test: DOTNET_TEST },
  { name: 'Razor', extension: /^razor$/, test: /^[ \t]*\[(?:Fact|Theory|Test|TestCase|TestMethod)[(\]]/m },
  {
    name: 'Go',
    extension: /^go$/,
    test: /^func (?:\(.*\) )?(?:Test(?!Main\b)|Fuzz)\w*\(|^var _ = (?:\w+\.)?Describe\(/m,
  },
  { name: 'Rust', extension: /^rs$/, test: /^[ \t]*#\[(?:\w+::)*(?:test|rstest|test_case)\b/m, anywhere: true },
  { name: 'Zig', extension: /^zig$/, test: /^test[ \t]+"/m, anywhere: true },
  { name: 'Java', extension: /^java$/, test: JVM_TEST },
  { name: 'Kotlin', extension: /^kt$/, test: JVM_TEST },
  { name: 'Scala', extension: /^scala$/, test: JVM_TEST },
  { name: 'Groovy', extension: /^groovy$/, test: JVM_TEST },
  { name: 'Clojure', extension: /^clj[sc]?$/, test: /^\((?:[\w.]+\/)?deftest\b/m },
  { name: 'Ruby', extension: /^rb$/, test: /^[ \t]*(?:def test_|(?:it|specify|scenario|test)[ \t(]+(?:['"{]|do\b))/m },
  { name: 'PHP', extension: /^php$/, test: /\bfunction test|#\[Test\]|\* @test\b|^(?:it|test)\(['"]/m },
  { name: 'Perl', extension: /^(?:t|pl)$/, test: /^use Test2?::/m },
  { name: 'Elixir', extension: /^exs$/, test: /^[ \t]*test[ \t(]+"/m },
  { name: 'Erlang', extension: /^erl$/, test: /^\w+_test_?\(\)[ \t]*->/m },
  { name: 'Dart', extension: /^dart$/, test: /^[ \t]*test(?:Widgets)?\(\s*['"]/m },
  { name: 'Lua', extension: /^lua$/, test: JS_TEST },
  { name: 'R', extension: /^r$/, test: /^test_that\(/m },
  { name: 'Julia', extension: /^jl$/, test: /^[ \t]*@test(?:set)?\b/m },
  { name: 'Solidity', extension: /^sol$/, test: /^[ \t]*function test/m },
  {
    name: 'C or C++',
    extension: /^(?:c|cc|cpp|cxx)$/,
    test: /^[ \t]*(?:TEST(?:_[FP]|_CASE)?|TYPED_TEST|BOOST_AUTO_TEST_CASE|START_TEST|RUN_TEST)\(/m,
  },
];

const MARKUP = /\.(?:html?|vue|svelte|astro)$/i;
/** `cart.test.xyz`, whatever the extension. */
const TEST_SUFFIX = /[^/]\.(?:test|spec|cy)\.\w+$/i;
/** Extensions whose files may quote a test without being one. */
const NOT_CODE = /^(?:snap|md|mdx|txt|log|out|json[5cl]?|ya?ml|xml|map|diff|patch|tmpl|tpl|template|ejs|hbs|njk)$/;
const TEST_NAME = /(?:^|[._-])(?:[Tt]ests?|specs?|e2e|cy)[._-]|(?:Tests?|Spec|Suite|IT)\.|^Test[A-Z]|\.t(?:\.sol)?$/;
/** Test folders of other ecosystems: `ShopTests/`, `Shop.Specs/`, Android's `androidTest/`. */
const TEST_FOLDER = /(?:Tests?|Specs)(?:\.[^/]+)?\//;
const SAMPLE_FOLDER = /^(?:examples?|samples?|demos?|templates?|vendor|third[_-]?party|Pods|Carthage)$/i;

/** Whether the path suggests a test in a format that no front end reads. */
export function mayHoldUnparsedTests(path: string): boolean {
  const format = formatOf(path);
  if (!format) return false;
  return format.anywhere || TEST_NAME.test(posix.basename(path)) || isInTestFolder(path) || TEST_FOLDER.test(path);
}

/** For a file that cannot be opened, whose name is all there is. */
export function hasUnparsedTestName(path: string): boolean {
  return formatOf(path) !== undefined && TEST_NAME.test(posix.basename(path));
}

/** The name of the file's format, if it holds a test. */
export function unparsedTestFormat(checkout: Checkout, path: string): string | undefined {
  const format = formatOf(path);
  if (!format) return undefined;
  const content = readText(checkout, path);
  if ('cause' in content) return FORMATS.includes(format) && hasUnparsedTestName(path) ? format.name : undefined;
  const code = MARKUP.test(path) ? scriptsOf(content.text) : content.text;
  // A project's own wrapper hides the usual names, but not the assertions.
  const isWrapped = format.test === JS_TEST && TEST_SUFFIX.test(path) && JS_ASSERTION.test(code);
  return isWrapped || format.test.test(code) ? format.name : undefined;
}

/** Whether the file belongs to an example or a vendored project. `src/test/java/com/example/` is a package name. */
export function isInSampleProject(path: string): boolean {
  const folders = path.split('/').slice(0, -1);
  const first = folders.find((name) => SAMPLE_FOLDER.test(name) || name === 'src' || isInTestFolder(`${name}/`));
  return first !== undefined && SAMPLE_FOLDER.test(first);
}

function formatOf(path: string): Format | undefined {
  const extension = posix.extname(path).slice(1).toLowerCase();
  const known = FORMATS.find((format) => format.extension.test(extension));
  if (known || !TEST_SUFFIX.test(path) || NOT_CODE.test(extension)) return known;
  return { name: `the .${extension} format`, extension: /./, test: JS_TEST };
}

/** Script elements and Astro's front matter. The rest of a page may only show a test. */
function scriptsOf(markup: string): string {
  const scripts = markup.split(/<script\b/i).slice(1);
  const bodies = scripts.map((script) => script.slice(script.indexOf('>') + 1).split(/<\/script/i, 1)[0]);
  return [/^---\n(.*?)\n---/s.exec(markup)?.[1], ...bodies].join('\n');
}

function either(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'm');
}
