import type { FileRecord } from '../../shared/records.js';
import type { Database } from '../database.js';

/** Stores what the audit observed of a repository, and applies the rules. */
export async function loadAudit(database: Database, repo: string, files: FileRecord[]): Promise<void> {
  const audited = files.flatMap(({ signals: { file }, audit }) => (audit ? [{ file, ...audit }] : []));
  if (audited.length === 0) return;
  const tests = audited.flatMap(({ file, tests }) => tests.map((row, index) => ({ file, unit: index + 1, row })));
  const oracles = tests.flatMap(({ file, unit, row }) => row.oracles.map((row) => ({ file, unit, row })));
  const flaws = [
    ...audited.flatMap(({ file, flaws }) => flaws.map((row) => ({ file, unit: 0, row }))),
    ...tests.flatMap(({ file, unit, row }) => row.flaws.map((row) => ({ file, unit, row }))),
  ];
  await database.appendKeyed('audit_tests', repo, tests);
  await database.appendKeyed('oracles', repo, oracles);
  await database.appendKeyed('flaws', repo, flaws);
  await database.run('audit/findings', repo);
}
