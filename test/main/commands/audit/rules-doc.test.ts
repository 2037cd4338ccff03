import { beforeAll, expect, test } from 'vitest';
import { AUDIT_RULES } from '../../../../src/shared/audit-rules.js';
import { makeRepo } from '../../../support/repo.js';
import { extensionOf, RULE_EXAMPLES } from './rule-examples.js';
import { auditJson } from './support.js';

const INTRODUCTION = `# Audit rules

<!-- Generated from src/shared/audit-rules.ts by: npx vitest run test/main/commands/audit/rules-doc --update -->

What [\`useless audit\`](audit.md) reports. Where a rule is wrong about a test,
[exempt the test](audit.md#exemptions). [Dead checks](dead-checks.md) has more detail.
`;

const GATES = {
  never: 'Never.',
  always: 'Yes.',
  strict: 'Only with `--strict`.',
  'without-live-assertion': 'When the test has no live assertion left. Otherwise it advises.',
};

const LANGUAGES = { javascript: 'JS/TS', python: 'Python', csharp: 'C#', swift: 'Swift' };

function section([rule, { summary, why, threshold, gates, sparedWhen, wrongWhen, repair, languages }]) {
  return `## ${rule}

${summary} ${why}

\`\`\`${extensionOf(rule)}
${RULE_EXAMPLES[rule]}
\`\`\`

- **Languages:** ${languages.map((language) => LANGUAGES[language]).join(', ')}
- **Threshold:** \`${threshold}\`
- **Gates:** ${GATES[gates]}${sparedWhen ? ` Where [${sparedWhen}](audit.md#stated-purposes), only with \`--strict\`.` : ''}
- **Wrong when:** ${wrongWhen}
- **Repair:** ${repair}
`;
}

const fileOf = (rule) => `tests/test_${rule.replaceAll('-', '_')}.${extensionOf(rule)}`;

let findings = [];

beforeAll(async () => {
  const files = Object.entries(RULE_EXAMPLES).map(([rule, example]) => [fileOf(rule), example]);
  findings = (await auditJson(makeRepo(Object.fromEntries(files)).root)).findings;
});

test('docs/reference/rules.md is current', async () => {
  const page = [INTRODUCTION, ...Object.entries(AUDIT_RULES).map(section)].join('\n');
  await expect(page).toMatchFileSnapshot('../../../../docs/reference/rules.md');
});

test.each(Object.keys(AUDIT_RULES))('the example of %s fires that rule alone', (rule) => {
  expect(findings.filter(({ file }) => file === fileOf(rule))).toMatchObject([{ rule }]);
});
