import { beforeAll, expect, test } from 'vitest';
import { AUDIT_RULES } from '../../../../src/shared/audit-rules.js';
import { makeRepo } from '../../../support/repo.js';
import { extensionOf, RULE_EXAMPLES } from './rule-examples.js';
import { auditJson } from './support.js';

const INTRODUCTION = `# Audit rules

<!-- Generated from src/shared/audit-rules.ts by: npx vitest run test/main/commands/audit/rules-doc --update -->

What [\`useless audit\`](audit.md) reports. Where a rule is wrong about a test,
[exempt the test](audit.md#exemptions).
`;

const GATES = {
  never: 'Never.',
  always: 'Yes.',
  strict: 'Only with `--strict`.',
  'without-live-assertion': 'When the test has no live assertion left. Otherwise it advises.',
};

const LANGUAGES = { javascript: 'JavaScript, TypeScript', python: 'Python', csharp: 'C#', swift: 'Swift' };

function coverageTable() {
  const rows = Object.entries(AUDIT_RULES).map(([rule, { languages }]) => [
    `[\`${rule}\`](#${rule})`,
    ...Object.keys(LANGUAGES).map((language) => (languages.some((each) => each === language) ? 'yes' : 'no')),
  ]);
  const header = ['Rule', ...Object.values(LANGUAGES)];
  // Padded as the formatter pads it.
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((cells) => cells[column].length)));
  const table = [header, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |\n`)
    .join('');
  return `${table}\nSwift's assertions record their failures, so none can be caught. Its mocks are written by hand, and are not followed.\n`;
}

function section([rule, { summary, why, threshold, gates, sparedWhen, wrongWhen, repair }]) {
  return `## ${rule}

${summary} ${why}

\`\`\`${extensionOf(rule)}
${RULE_EXAMPLES[rule]}
\`\`\`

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

test('docs/rules.md is current', async () => {
  const page = [INTRODUCTION, coverageTable(), ...Object.entries(AUDIT_RULES).map(section)].join('\n');
  await expect(page).toMatchFileSnapshot('../../../../docs/rules.md');
});

test.each(Object.keys(AUDIT_RULES))('the example of %s fires that rule alone', (rule) => {
  expect(findings.filter(({ file }) => file === fileOf(rule))).toMatchObject([{ rule }]);
});
