/** What a project's scripts and CI jobs run beyond a bare `pytest`, which its configuration alone describes. */
import { posix } from 'node:path';
import type { Checkout } from '../checkout.js';
import { foldersAbove, textOrEmpty } from '../text.js';

export interface Commands {
  /** The files and folders that a runner is started on or in. */
  starts: Set<string>;
  /** Some runner finds `TestCase` classes without reading pytest's configuration. */
  runsUnittest: boolean;
}

const SCRIPT =
  /(?:^|\/)(?:tox\.(?:ini|toml)|(?:noxfile|tasks)\.py|(?:pyproject|hatch|pixi|\.?mise)\.toml|setup\.cfg|(?:GNU)?makefile|\.?justfile|Jenkinsfile|package\.json|(?:\.gitlab-ci|\.travis|azure-pipelines|Taskfile|bitbucket-pipelines)\.ya?ml|[^/]*\.sh)$|^\.(?:github|circleci|buildkite|gitlab)\/.*\.ya?ml$/i;
const PYTEST = /(?<![\w.[-])py\.?test(?![\w.:\]-])/i;
const UNITTEST = /-m["',\s]+unittest\b|\b(?:nose2|nosetests|stestr)\b|\b(?:django(?:-admin)?|manage\.py)["',\s]+test\b/;
/** Flags whose value is a path that is not run. */
const NOT_RUN = /(?<![\w-])--(?:ignore(?:-glob)?|deselect|cov|source|rootdir)["',=\s]+\S+/g;
const WORKING_FOLDER = /(?:\bcd|working[-_]directory:|change_?dir\s*=|chdir\()\s*["']?([^\s"';&)]+)/g;
const VARIABLE_PREFIX = /\{(?:toxinidir|tox_root)\}\/|\{(?:posargs|args):/g;

export function readCommands(checkout: Checkout): Commands {
  const python = [...checkout.files].filter((file) => file.endsWith('.py'));
  const known = new Set([...python, ...python.flatMap(foldersAbove)]);
  const commands: Commands = {
    starts: new Set(),
    runsUnittest: python.some((file) => /(?:^|\/)(?:manage|run_?tests)\.py$/.test(file)),
  };
  for (const script of [...checkout.files].filter((file) => SCRIPT.test(file))) {
    const text = textOrEmpty(checkout, script).replace(/^\s*#.*/gm, '');
    commands.runsUnittest ||= UNITTEST.test(text);
    for (const word of pathWords(text.replace(VARIABLE_PREFIX, ''))) {
      const paths = foldersAbove(script).map((folder) => posix.join(folder, word, '.'));
      const path = paths.find((each) => known.has(each));
      if (path !== undefined) commands.starts.add(path);
    }
  }
  return commands;
}

/** The words of each pytest command, with its continued lines, and the folders that such a script changes into. */
function pathWords(text: string): string[] {
  const commands = text
    .replace(/(?<=[\\,([])[ \t]*\n|\n(?=[ \t]+--)/g, ' ')
    .split(/\n|&&/)
    .filter((line) => PYTEST.test(line) && !/\binstall\b/.test(line));
  if (commands.length === 0) return [];
  const argumentsOf = (line: string): string[] =>
    line
      .slice(line.search(PYTEST))
      .replace(NOT_RUN, '')
      .match(/[\p{L}\p{N}_./-]+/gu) ?? [];
  const entered = [...text.matchAll(WORKING_FOLDER)].map(([, folder = '']) => folder).filter((each) => each !== '.');
  return [...commands.flatMap(argumentsOf), ...entered].filter((word) => !word.startsWith('/') && word !== '..');
}
