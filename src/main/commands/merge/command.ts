import { defineCommand } from '../command.js';
import { REPORT_FLAGS, requiredDb } from '../corpus/command.js';
import type { Values } from '../flags.js';

const flags = { db: requiredDb('The database to load into; it is made if need be'), format: REPORT_FLAGS.format };

export type MergeFlags = Values<typeof flags>;

export const merge = defineCommand({
  name: 'merge',
  summary: 'Load the exported shards of a corpus into one database',
  operands: '<...folders>',
  flags,
  examples: ['useless merge shards/* --db corpus.duckdb'],
});
