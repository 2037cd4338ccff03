/** The phrases by which a title, a comment or a path states a purpose, and those by which a title promises a result. */
import type { Purpose } from '../../shared/facts.js';

type Kind = Purpose['kind'];

/** Whole words that match any of the patterns. A space inside one stands for a single space. */
function phrases(...patterns: string[]): RegExp {
  return new RegExp(`\\b(?:${patterns.join('|')})(?!\\w)`);
}

const NOT = `(?:not|no|never|without|nothing|cannot|(?:do|does|did|should|must|wo|would|ca|could|is)n ?['’]?t)`;
/** What may stand between the negation and the failure. Any other verb, as in "does not log an error", promises an effect. */
const FILLER =
  '(?:to|be|is|was|should|an?|any|the|ever|longer|even|get|go|into|enter|hit|in|caus\\w+|results?|leads?|triggers?|' +
  'infinite|endless|exponential|unexpected|uncaught|unhandled|runtime|memory|stack|type|key|null|reference|validation)';
const FAILURE =
  '(?:throw\\w*|rais\\w+|crash\\w*|fail(?:s|ed|ing|ures?)?|hang(?:s|ing)?|blow\\w*|explod\\w+|panic\\w*|reject(?:s|ed|ing|ions?)?|leak\\w*|' +
  'deadlock\\w*|segfault\\w*|overflow\\w*|abort\\w*|chok\\w+|complain\\w*|recursion|loop forever|loops?$|time ?out$|' +
  'break(?:s|ing)?(?=$|\\W+$| (?:when|if|on|with|for|after))|' +
  '\\w*(?:error|exception)(?:s|ing)?(?! (?:handler|message|callback|code|event|class|state|text|listener|boundar|propert|field|param|arg|object|log)))';
/** The end of a clause, or the start of a condition. */
const END = '(?=\\W*$|[,.;:]| (?:when|if|with|without|for|on|in|under|after|before|fine|ok|cleanly|successfully)\\b)';
const ODD_INPUT =
  '(?:empty|null|nil|none|undefined|missing|invalid|malformed|corrupt\\w*|unknown|non.?existent|circular|being|multiple calls)';
const SET_UP =
  '(?:construct|creat|instantiat|initiali[sz]|import|load|requir|call|us|buil|defin|subclass|pickl|mount|render|dispos|clos)';

const DOES_NOT_THROW = phrases(
  `${NOT} (?:${FILLER} ){0,3}${FAILURE}`,
  `${NOT} caus\\w+ (?:\\w+ ){1,3}${FAILURE}`,
  `(?:used to|previously|would(?: otherwise)?) (?:caus\\w+ (?:\\w+ ){0,3})?${FAILURE}`,
  'no ?throw|smoke test\\w*|^smoke|smoke$|thread.?safe(?:ty)?|infinite (?:loop|recursion)',
);
/** Only prose says these. */
const ONLY_RUNS = phrases(
  '(?:throws|raises|fails|crashes|will (?:throw|raise|fail)) (?:if|unless|otherwise|on failure)',
  'if we (?:get|got|reach\\w*|ma[dk]e it) (?:here|this (?:far|point|line))',
  '(?:just|only|simply) (?:\\w+ ){0,6}(?:runs?|executes?|completes?|finishes|returns$|imports?|loads?)(?=\\W*$| through| to (?:the end|completion))',
  '(?:runs?|works?|pass(?:es)?) fine|if (?:\\w+ ){1,3}succeeds?,? (?:the|this) test pass\\w*',
  'no (?:explicit )?assert\\w* (?:is |are )?(?:needed|necessary|required)',
);
/** Too common in the comments of a body to count there. */
const ACCEPTED = phrases(
  '(?<!not |n.t |never )(?:accepts?|allows?|permits?|tolerates?|survives?)(?! (?:header|list))',
  '(?:^|should |it )supports?|(?<!in)compatib(?:le|ility)|(?:^|should )parses?$|parses? valid',
  '^(?:passing|valid) \\w+(?: \\w+)?$|(?<!in|not )valid$',
  '(?:is|are|be) (?:accepted|allowed|permitted|tolerated|supported|valid|legal|usable|safe|importable|ok|fine)',
  `(?:can|may|able to) (?:be )?${SET_UP}(?:e|ed|d|t)?`,
  `handles? (?:an? |the )?${ODD_INPUT}`,
  '(?:handles?|swallows?|suppress(?:es)?|ignores?) (?:\\w+ ){0,3}(?:errors?|exceptions?|failures?)(?=\\W*$| (?:by|when|if|from|in the))',
  `${NOT} (?:enforce|require)|works? with(?:out)?|successfully(?=\\W*$| (?:with|when|if))`,
  'graceful(?:ly)?|silently|safely|no.?op|does nothing|do nothing|(?<!not )importable|(?:^|should )(?:renders?|mounts?|imports?|instantiates?)$',
);
const COMPILES = phrases(
  `compiles?${END}|compile.time|compilation (?:test|check)`,
  'type.?(?:checks?|check(?:ed|er|ing)|level|tests?|safe(?:ty)?|inference|hint\\w*)|typings|well.typed|(?:is|are|be) (?:\\w+ly )?typed',
  'should type (?!in|into|text|the (?:text|password|query)).* as|(?:has|have) (?:the )?(?:right|correct|proper) types',
  'infers? (?:\\w+ ){0,3}types?|assignab(?:le|ility)|mypy|pyright|tsc',
);
const BENCHMARK = phrases(
  '^(?:bench|benchmarks?|perf)|(?:benchmarks?|perf|performance)(?: tests?)?$|(?:stress|load) test|(?:^|should )measures?',
);
const PROMISE = phrases(
  'returns?(?! (?:types?|values?|annotations?|gracefully|silently|quietly|cleanly|normally))|yields?|equals?|produces?|gives?|emits?|throws?|raises?|rejects?|contains?',
  'calculates?|computes?|results in|resolves? (?:to|with)|(?:within|under|less than) \\d+\\w*',
  '(?:should|must) (?:call|set|send|update|remove|delete|clear|reset|log|show|display|save|store|add|fail|match)',
);
const CONDITION =
  /\b(?:when|whenever|if|that|which|whose|even|after|before|while|on|for|with|because|despite|given)\b.*/;
const NEGATED = new RegExp(`\\b${NOT}\\b.*`);

const ISSUE = [
  /\/(?:issues|pull|merge_requests|bugs?|browse|ticket)\/(?:[A-Z]+-)?\d+/,
  /(?:\b|_)(?:issue|bug|gh|ticket|bpo|regression)[ _-]?#?\d{2,}|\b(?:issue|bug) #\d/i,
  /[a-z](?:Issue|Bug)_?\d{2,}/,
  // A bare number or key may be data, such as an order or a colour, so it must stand apart or be introduced.
  /(?:^\W*|[([]|\b(?:[Ss]ee|[Ff]ix\w*|[Rr]egression\W*(?:\w+ ){0,3}|[Rr]epro\w* (?:\w+ )?|[Rr]efs?|PR):? ?)(?:#\d{2,}|(?!UTF|SHA|ISO|RFC|AES|GPT)[A-Z]{2,}-\d+)\b/,
];

const BENCHMARK_MARK =
  /\bmark\.benchmark\b|[(,]\s*benchmark\s*[,):]|^\s*benchmark\s*(?:[,:]|$)|[[,]\s*(?:\w*Benchmark|Performance)\s*[\](,]|(?:Category|Trait)\(.*"(?:Benchmark|Perf)\w*"|\.tags\(.*\.(?:benchmark|performance)\b/;

/** For the words of a folder's or a file's name. */
const PATHS: [Kind, RegExp][] = [
  ['benchmark', /(?:^| )(?:bench(?:es|marks?)?|perf(?:ormance)?)(?: tests?| spec)?$|^bench /],
  ['does-not-throw', /(?:^| )smoke(?: tests?| spec)?$/],
  ['compiles', /^(?:type ?(?:tests?|check\w*)|typings?)$/],
  ['regression', /(?:^| )(?:issue|bug|gh) ?\d{2,}/],
];
/** Not `types.test.ts` or `user-types.test.ts`, which may be the tests of a module of that name. */
const TYPE_TEST_FILE = /.\.types?\.(?:test|spec)\.\w+$/;
const TEST_FOLDER = /^(?:tests?|specs?|__tests__)$/i;

/** Lower-case words, without the `test` that a function's name begins with. */
function wordsOf(text: string): string {
  const spaced = text.replace(/_+|(?<=[a-z\d])(?=[A-Z])|\s+/g, ' ').toLowerCase();
  return spaced.trim().replace(/^tests? (?:that )?/, '');
}

export function kindOfTitle(title: string): Kind | undefined {
  const words = wordsOf(title);
  if (DOES_NOT_THROW.test(words)) return 'does-not-throw';
  if (COMPILES.test(words) || /\btyping$/.test(words)) return 'compiles';
  if (BENCHMARK.test(words)) return 'benchmark';
  if (ISSUE.some((pattern) => pattern.test(title))) return 'regression';
  return ACCEPTED.test(words) ? 'accepted' : undefined;
}

/** One sentence of a comment or a docstring. A docstring sums the test up, so it may say all that a title may. */
export function kindOfProse(sentence: string, isSummary: boolean): Kind | undefined {
  const words = wordsOf(sentence);
  if (DOES_NOT_THROW.test(words) || ONLY_RUNS.test(words)) return 'does-not-throw';
  if (COMPILES.test(words)) return 'compiles';
  if (ISSUE.some((pattern) => pattern.test(sentence))) return 'regression';
  if (/\b(?:is|be|are) (?:accepted|allowed)\b/.test(words)) return 'accepted';
  return isSummary && !promisesResult(sentence) ? kindOfTitle(sentence.replace(/\.$/, '')) : undefined;
}

/** A suite's title is most often the name of its subject, so only a phrase that describes its tests counts. */
export function kindOfSuite(title: string): Kind | undefined {
  const words = wordsOf(title);
  if (DOES_NOT_THROW.test(words)) return 'does-not-throw';
  if (/\bbenchmarks?(?: tests?)?$/.test(words)) return 'benchmark';
  if (/\b(?:type.?(?:level|tests?)|typings|compile.time)\b/.test(words)) return 'compiles';
  return ISSUE.some((pattern) => pattern.test(title)) ? 'regression' : undefined;
}

/** `part` is the folder or the file name that says so. */
export function kindOfPath(path: string): { kind: Kind; part: string } | undefined {
  const parts = path.split('/');
  // A `benchmark` folder with a test folder of its own is a program, and those are its tests.
  const own = parts.slice(parts.findLastIndex((part) => TEST_FOLDER.test(part)) + 1);
  for (const [index, part] of own.entries()) {
    const isFile = index === own.length - 1;
    const words = wordsOf((isFile ? part.replace(/\.\w+$/, '') : part).replace(/[.-]/g, ' '));
    const kind = TYPE_TEST_FILE.test(part) ? 'compiles' : PATHS.find(([, pattern]) => pattern.test(words))?.[0];
    if (kind) return { kind, part: isFile ? part : `${part}/` };
  }
  return undefined;
}

/** A parser or a validator answers by throwing or not, so to "handle" some input is to accept it. */
export function acceptsSyntax(title: string, code: string): boolean {
  const handles = /(?:^|should |it )handles? (?!.*\b(?:correctly|properly)\b)/.test(wordsOf(title));
  return handles && /\b(?:parse|validate|compile)\s*\(/i.test(code);
}

export function isBenchmarkMark(line: string): boolean {
  return BENCHMARK_MARK.test(line);
}

/** Whether a clause of the title says what comes out, apart from its conditions and what it denies. */
export function promisesResult(title: string): boolean {
  // In `Parse_WhenEmpty_ReturnsNull` an underscore ends a clause, and in `test_parse_when_empty` only a word.
  const clauses = title.split(/[a-z][A-Z]/.test(title) && !title.includes(' ') ? '_' : /[,;]/);
  return clauses
    .flatMap((clause) =>
      wordsOf(clause)
        .replace(CONDITION, '')
        .split(/ (?:and|but) /),
    )
    .some((clause) => PROMISE.test(clause.replace(NEGATED, '')));
}
