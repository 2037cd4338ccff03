import type { Target } from '../../../shared/facts.js';
import { escapePattern } from '../../../shared/title-pattern.js';

/** Anywhere in a name, even `checkout`: a missed finding costs less than a false one. */
const ANYWHERE = /assert|expect|check|verif|should/i;
/** Too common in production code to count there. */
const OUTSIDE_PRODUCTION = /validate|ensure|^(?:must|require|confirm)[A-Z_]|match\w*snapshot|snapshot_?test|^percy/i;
/** What assertion libraries call their functions, and other libraries their methods. */
const FUNCTION_ONLY =
  /^(?:ok|eq|ne|is|is_?not|in|(?:not_?)?(?:deep_?|strict_?)*equals?|same|throws|rejects|raises|fail|invariant)_?$|^(?:eq|ne|is)_/i;

/** Whether a call is taken for an assertion by its name alone. */
export type IsAssertionName = (target: Target, inProduction: boolean) => boolean;

/** `extras` are a project's own names, in which `*` stands for any text. */
export function assertionNames(extras: readonly string[] = []): IsAssertionName {
  const patterns = extras.map((name) => name.split('*').map(escapePattern).join('.*'));
  const extra = new RegExp(`^(?:${patterns.join('|')})$`);
  return (target, inProduction) =>
    namesOf(target).some(
      (name) =>
        ANYWHERE.test(name) ||
        extra.test(name) ||
        (!inProduction && (OUTSIDE_PRODUCTION.test(name) || (target.kind !== 'method' && FUNCTION_ONLY.test(name)))),
    );
}

export function displayName(target: Target): string {
  return namesOf(target).at(-1) ?? target.name;
}

function namesOf(target: Target): string[] {
  if (target.kind !== 'import') return [target.name].filter(Boolean);
  // A module that is called has no name but that of its file.
  const isWhole = target.name === 'default' || target.name === '*';
  const own = isWhole ? target.specifier.slice(target.specifier.lastIndexOf('/') + 1) : target.name;
  return [own, target.member ?? ''].filter(Boolean);
}
