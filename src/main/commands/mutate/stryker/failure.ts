/** Says in one line why Stryker gave no report. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../../../shared/errors.js';
import { counted } from '../../../output/wording.js';
import { oneLine } from '../../../system/read-input.js';
import type { WorkingCopy } from '../working-copy.js';
import { type Obstacle, stateFiles } from './plugin/job.js';

const MOST_NAMED = 20;
const MOST_QUOTED = 400;
/** An entry of Stryker's log lasts until the next line that starts with a time. */
const LOGGED_ERROR = /\b(?:ERROR|FATAL) \S+ (.*(?:\n(?!\d\d:).*)*)/;
const UNLOADED_PLUGIN = /\bWARN PluginLoader (?:Error during loading ".*" plugin:)?(.*(?:\n(?!\d\d:).*)*)/;
/** The classes that Stryker was building when a plugin threw. */
const INJECTION_CHAIN = /^.*Could not inject .*?\. Cause: /;

export const NOTHING_REACHED =
  'no test runs the sources to mutate. Check --mutate and --filter, and that the tests import the sources rather than a build.';

export function failureOf(copy: WorkingCopy, output: string, timeoutMs: number): InputError {
  const path = stateFiles(copy.state).obstacle;
  const obstacle: Obstacle | null = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
  const inUsersTerms = (text: string) => stripVTControlCharacters(text).replaceAll(copy.root, copy.checkout.root);
  if (obstacle && 'failing' in obstacle) return new InputError(inUsersTerms(redSuite(obstacle.failing)));
  if (output.includes('No tests were executed')) return new InputError(NOTHING_REACHED);
  if (output.includes('Initial test run timed out')) {
    return new InputError(
      `the tests take over ${timeoutMs / 1000} s without a mutant. Raise --timeout, or use --filter.`,
    );
  }

  const log = join(copy.state, 'stryker.log');
  writeFileSync(log, `${obstacle?.cause ?? ''}\n${output}`);
  const [what, cause] = obstacle
    ? ['the tests do not run, even without a mutant', obstacle.cause]
    : stopIn(stripVTControlCharacters(output));
  const brief = oneLine(
    inUsersTerms(cause)
      .trim()
      .replace(/\n(?:\s+at |Require stack:).*/s, ''),
  ).slice(0, MOST_QUOTED);
  return new InputError(`${what}: ${brief.replace(/\.$/, '') || 'it gave no cause'}. The full output is in ${log}.`);
}

/** Stryker only warns of a plugin that does not load, and later stops because it cannot find what that declares. */
function stopIn(output: string): [what: string, cause: string] {
  const error = LOGGED_ERROR.exec(output)?.[1] ?? output;
  const unloaded = /Cannot find \w+ plugin/.test(error) ? UNLOADED_PLUGIN.exec(output)?.[1] : undefined;
  if (unloaded) return ['a plugin of Stryker does not load', unloaded];
  return ['Stryker stopped', error.replace(INJECTION_CHAIN, '')];
}

function redSuite(failing: string[]): string {
  const more = failing.length > MOST_NAMED ? [`and ${failing.length - MOST_NAMED} more`] : [];
  const names = [...failing.slice(0, MOST_NAMED), ...more].join('; ');
  return `${counted(failing.length, 'failure')} before any mutant: ${names}. Fix the tests, or leave them out with --filter.`;
}
