import { relative, resolve } from 'node:path';
import { type Checkout, openCheckout } from '../../checkout/checkout.js';
import { loadConfig } from '../../checkout/config.js';
import { printable } from '../../output/inert.js';
import { print, warn, withLoggedProgress } from '../../output/print.js';
import { counted } from '../../output/wording.js';
import { pathBelow } from '../../system/paths.js';
import { singleQuoted } from '../../system/run-process.js';
import type { MutateFlags } from './command.js';
import { checkReportPath } from './lifecycle.js';
import type { MutateOptions } from './options.js';
import { languageToMutate } from './options.js';
import { summarize, verdictWarning } from './report.js';
import { mutateJavaScript } from './stryker/mutate-javascript.js';
import { mutateSwift } from './swift/mutate-swift.js';

export async function run(flags: MutateFlags): Promise<number> {
  const checkout = await openCheckout(flags.root);
  const out = resolve(checkout.root, flags.out);
  await checkReportPath(out);

  const only = flags.flagged ? await flaggedSources(checkout) : null;
  const language = languageToMutate(checkout, { mutate: flags.mutate, only });
  if (only?.size === 0) {
    await print(['The scan flags no test file with a known source, so nothing was mutated.\n']);
    return 0;
  }
  const report = await withLoggedProgress((show) => {
    const limits = { max: flags.max || Number.POSITIVE_INFINITY, timeoutMs: flags.timeout * 1000 };
    const options: MutateOptions = { ...flags, ...limits, root: checkout.root, only, out, show };
    return language === 'swift' ? mutateSwift(options) : mutateJavaScript(options);
  });
  const warning = verdictWarning(report);
  if (warning) warn(warning);
  const lines = [...summarize(report), nextStep(flags.root, out)];
  await print(lines.map((line) => `${printable(line)}\n`));
  return 0;
}

/** The sources of the test files in which the file, or any test, has a finding other than `clean`. */
async function flaggedSources(checkout: Checkout): Promise<Set<string>> {
  // Imported lazily: only --flagged needs a scan.
  const { rankRepo } = await import('../../pipeline/repo.js');
  const { exclusions, ...settings } = await loadConfig(checkout);
  const sources = new Set<string>();
  const withoutSource: string[] = [];
  for (const row of (await rankRepo({ root: checkout.root, patterns: exclusions, ...settings })).rows) {
    if ([row, ...row.units].every(({ finding }) => finding === 'clean')) continue;
    if (row.source === null || row.source.startsWith('../')) withoutSource.push(row.file);
    else sources.add(row.source);
  }
  if (withoutSource.length > 0) {
    const files = counted(withoutSource.length, 'flagged file');
    warn(`no source is known for ${files}, such as ${withoutSource[0]}. Reach those with --mutate, without --flagged.`);
  }
  return sources;
}

function nextStep(root: string, out: string): string {
  const report = pathBelow(process.cwd(), out) ?? out;
  const args = [...(relative('.', root) === '' ? [] : ['--root', root]), '--mutation', report, '--per-test'];
  return `Report saved. See it by test with: useless ${args.map(shellWord).join(' ')}`;
}

function shellWord(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : singleQuoted(word);
}
