import { AUDIT_RULES, type AuditRule } from '../../../shared/audit-rules.js';
import { InputError } from '../../../shared/errors.js';
import { defineCommand } from '../command.js';
import { choice, type Flag, list, SHARED, text, toggle, type Values } from '../flags.js';

const RULES = Object.keys(AUDIT_RULES) as AuditRule[];

const rule: Flag<AuditRule[]> = {
  ...list('name', 'Show only this rule, in full. --check still counts every rule'),
  read: (given, name) =>
    given.map((wanted) => {
      const known = RULES.find((each) => each === wanted);
      if (!known) throw new InputError(`${name} needs one of ${RULES.join(', ')}; got "${wanted}".`);
      return known;
    }),
};

const flags = {
  root: text('folder', "The folder to audit (default: $CANT_FAIL_SCAN_ROOT, or git's top level)"),
  check: toggle('Exit with 1 on a gating finding, and with 2 on unread input or no test files'),
  strict: toggle('Let mock-only tests gate too, and those that state why they assert nothing'),
  rule,
  format: choice(['text', 'json', 'sarif', 'github'], 'How to print the report (default: text)'),
  since: SHARED.since,
  pattern: SHARED.pattern,
  baseline: text('file', 'Leave out the findings that this file accepts'),
  'write-baseline': text('file', "Accept today's findings, in this file"),
  findings: toggle('Print a findings file for review tools, in place of the report'),
  'persist-findings': toggle('Also write a findings file where review tools look for it'),
  'findings-dir': text('folder', 'Write it here, for a project that declares the place in prose'),
  config: SHARED.config,
  db: SHARED.db,
  'no-ast': SHARED['no-ast'],
  jobs: SHARED.jobs,
};

export type AuditFlags = Values<typeof flags>;

export const audit = defineCommand({
  name: 'audit',
  summary: 'Find the tests that cannot fail',
  flags,
  examples: [
    'useless audit --check',
    'useless audit --rule mock-only-oracle',
    'useless audit --write-baseline useless-baseline.json',
    'useless audit --check --since origin/main --format github',
  ],
  check(given) {
    if (given.findings && given.format) {
      throw new InputError('--findings and --format both choose what is printed. Use --persist-findings to get both.');
    }
    if (given['findings-dir'] && !given['persist-findings']) {
      throw new InputError('--findings-dir needs --persist-findings.');
    }
  },
});
