import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { COMMANDS } from '../src/main/commands/dispatch.js';

const TOP = fileURLToPath(new URL('..', import.meta.url));

const MANUAL = readdirSync(join(TOP, 'docs'), { recursive: true })
  .filter((path) => path.endsWith('.md'))
  .map((path) => join('docs', path));

const PAGES = ['README.md', 'CHANGELOG.md', 'bench/README.md', 'examples/README.md', ...MANUAL];

const INTRODUCTION = `# Commands and options

<!-- Generated from src/main/commands/*/command.ts by: npx vitest run test/docs.test.ts --update -->

Every command takes \`-h\` or \`--help\`, and \`useless -v\` or \`--version\` prints the version. Files are relative to the
current folder, and patterns to the root. A value that starts with a dash needs \`=\`, as in \`--root=-old\`. \`NO_COLOR\`
turns colour off.

The exit code is 0 when the work is done, 1 when \`--check\` fails, and 2 when the work could not be done.
`;

/** The page of each command that has none of its own name. */
const DETAILS = {
  explain: 'scan.md#explain',
  score: 'score.md#other-weights',
  sql: 'database.md#querying',
  merge: 'corpus.md#sharding',
  bench: '../../bench/README.md',
  calibrate: 'strength.md#fitting-it-to-your-own-tests',
};

const commands = COMMANDS.map(({ command }) => command);

/** Help is plain text, in which Markdown would misread `*` and `$`. */
const withCode = (help) => help.replace(/--[a-z-]+|\$[A-Z_]+|\S+\/\*/g, '`$&`');

/** An option is described once, under the first command that has it with the same meaning. */
function section(command) {
  const { name, operands, summary, flags } = command;
  const ownerOf = ([flag, { placeholder, help }]) =>
    commands.find(({ flags }) => flags[flag]?.help === help && flags[flag].placeholder === placeholder);
  const ownedBy = (owner) => Object.entries(flags).filter((entry) => ownerOf(entry) === owner);
  const described = ownedBy(command).map(
    ([flag, { placeholder, help }]) => `- \`--${flag}${placeholder ? ` <${placeholder}>` : ''}\`: ${withCode(help)}`,
  );
  const shared = commands
    .filter((other) => other !== command && ownedBy(other).length > 0)
    .map((other) => {
      const names = ownedBy(other).map(([flag]) => `\`--${flag}\``);
      return `- As for [${other.name}](#${other.name}): ${names.join(', ')}`;
    });
  return `## ${name}

\`useless ${name}${operands ? ` ${operands}` : ''}\`: ${withCode(summary)}. [Details](${DETAILS[name] ?? `${name}.md`}).

${[...described, ...shared].join('\n')}
`;
}

test('docs/reference/commands.md is current', async () => {
  await expect([INTRODUCTION, ...commands.map(section)].join('\n')).toMatchFileSnapshot(
    '../docs/reference/commands.md',
  );
});

const proseOf = (path) => readFileSync(path, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them. */
function anchorsOf(path) {
  const headings = [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase());
  return headings.map((title) => title.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function linksOf(page) {
  const from = join(TOP, page);
  return [...proseOf(from).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([link, file, anchor]) => ({
    link,
    path: file ? join(dirname(from), file) : from,
    anchor,
  }));
}

test.each(PAGES)('the relative links of %s lead to a file and a heading', (page) => {
  const broken = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test('the index links to every page of the manual', () => {
  const linked = linksOf('docs/README.md').map(({ path }) => path);
  expect(MANUAL.filter((page) => !linked.includes(join(TOP, page)))).toEqual([join('docs', 'README.md')]);
});
