/** An excluded file is still read when a test uses it. If that fails, the run is not incomplete, and no test is accused. */
import { posix } from 'node:path';
import type { FileAudit } from '../../shared/audit.js';
import type { Facts } from '../../shared/facts.js';
import { type Checkout, shownPath } from '../checkout/checkout.js';
import { isTestSide } from '../checkout/test-files.js';
import { textOrEmpty } from '../checkout/text.js';
import type { FactsOf } from './link/link.js';
import type { LinkedFile } from './link/linked-file.js';
import type { Extract } from './pool.js';

export class ExcludedHelpers {
  /** Excluded test-side files that were read in part or not at all. */
  readonly #unread = new Set<string>();

  constructor(
    private readonly checkout: Checkout,
    private readonly isExcluded: (path: string) => boolean,
  ) {}

  /** Shows the linker an unreadable excluded file as empty, and a broken one as far as it parsed. */
  tolerating(factsOf: FactsOf, extract: Extract, ast = true): FactsOf {
    return async (path) => {
      const facts = await factsOf(path);
      if (facts?.syntaxErrors.length === 0 || !this.isExcluded(path)) return facts;
      if (!(facts?.testSide ?? isTestSide(this.checkout, path))) return facts;
      this.#unread.add(path);
      if (facts) return { ...facts, syntaxErrors: [] };
      return JSON.parse(await extract({ file: path, text: '', options: { testSide: true, ast } })) as Facts;
    };
  }

  /** Exempts the tests that show no way to fail, if their file uses such a helper. */
  exempting(file: LinkedFile, audit: FileAudit): FileAudit {
    const helper = [...this.#unread].sort().find((path) => uses(this.checkout, file, path));
    if (helper === undefined) return audit;
    const exemption = `it may assert in ${shownPath(this.checkout, helper)}, which is excluded and cannot be read`;
    const tests = audit.tests.map((test) =>
      test.empty || test.oracles.some(({ flawRule }) => !flawRule)
        ? test
        : { ...test, exemption: test.exemption ?? exemption },
    );
    return { ...audit, tests };
  }
}

/** Whether a test may use an unread helper. Without an import, the only clue is that a type is usually named like its file. */
function uses(checkout: Checkout, { path, helpers }: LinkedFile, helper: string): boolean {
  const { dir, name, ext } = posix.parse(helper);
  if (helpers.includes(helper)) return true;
  if (ext !== posix.extname(path)) return false;
  if (name === 'conftest') return dir === '' || path.startsWith(`${dir}/`);
  return /^\.(?:cs|swift)$/.test(ext) && textOrEmpty(checkout, path).split(/\W+/).includes(name);
}
