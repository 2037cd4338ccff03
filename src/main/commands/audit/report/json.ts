import { jsonDocument } from '../../../output/json.js';
import { coverageFields } from './coverage.js';
import type { AuditReport } from './report.js';

export function jsonReport(report: AuditReport): string[] {
  const { findings, warnings } = report;
  const unread = report.unread.map(({ hidesTests: _, ...problem }) => problem);
  return [...jsonDocument({ ...coverageFields(report), findings, unread, warnings })];
}
