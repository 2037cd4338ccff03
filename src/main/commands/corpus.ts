import type { Command } from './command.js';

export const CORPUS_COMMANDS: Command[] = [];
