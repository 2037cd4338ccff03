import { type Command, defineCommand } from './command.js';
import { choice, text, withDefault } from './flags.js';

const audit = defineCommand({
  name: 'audit',
  summary: 'Find the tests that cannot fail',
  flags: {
    root: withDefault(text('folder', 'The repository, or a folder in it'), '.'),
    format: choice(['json'], 'Print JSON'),
  },
  examples: ['useless audit --format json'],
  async run({ root }) {
    const { auditRepo } = await import('../pipeline/audit.js');
    const { print } = await import('../report/output.js');
    const { coverage, findings, unread } = await auditRepo({ root });
    await print([`${JSON.stringify({ coverage, findings, unread }, null, 2)}\n`]);
    return 0;
  },
});

export const AUDIT_COMMANDS = [audit as Command];
