import type { Database } from './database.js';
import { FINDING_ORDER } from './findings.js';
import type { Finding, Scored, ScoredUnit, Summary } from './verdict.js';

/** The reported files of the repository in focus, worst first. */
export async function readRows(database: Database): Promise<Scored[]> {
  const files = new Map<unknown, Scored>();
  for (const row of await database.query('rows')) {
    if (!row.standalone) delete row.standalone;
    const { unit, components, name, fullName, line, endLine, staticCases, ...shared } = row;
    if (unit === 0) {
      files.set(row.file, { ...shared, units: [], components } as unknown as Scored);
    } else {
      const test = { ...shared, components, name, fullName, line, endLine, staticCases };
      files.get(row.file)?.units.push(test as unknown as ScoredUnit);
    }
  }
  return [...files.values()];
}

export async function readSummary(database: Database): Promise<Summary> {
  const [totals = {}] = await database.query('summary');
  const found = (totals.findings ?? []) as { key: Finding; value: bigint }[];
  const findings = FINDING_ORDER.map((finding) => [
    finding,
    Number(found.find(({ key }) => key === finding)?.value ?? 0),
  ]);
  // Counts arrive as bigints, and a sum over no rows as null.
  return Object.fromEntries(
    Object.entries(totals).map(([field, total]) => [
      field,
      field === 'findings' ? Object.fromEntries(findings) : Number(total),
    ]),
  ) as unknown as Summary;
}
