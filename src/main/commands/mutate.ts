import type { Command } from './command.js';

export const MUTATE_COMMANDS: Command[] = [];
