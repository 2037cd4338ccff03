import type { Command } from './command.js';

export const AUDIT_COMMANDS: Command[] = [];
