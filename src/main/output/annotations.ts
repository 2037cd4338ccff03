/** Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request. */
import type { Problem } from '../../shared/records.js';
import { inertLine } from './inert.js';
import { describeProblem } from './problems.js';

const MAX_MESSAGE_LENGTH = 4096;

/** A `file` among the properties is relative to git's top level. */
export function annotation(level: string, properties: Record<string, string | number>, message: string): string {
  const fields = Object.entries(properties).map(
    ([name, value]) => `${name}=${percentEncoded(String(value), /[%\r\n:,]/g)}`,
  );
  const text = percentEncoded(inertLine(message).slice(0, MAX_MESSAGE_LENGTH), /%/g);
  return `::${level} ${inertLine(fields.join(','))}::${text}`;
}

export function unreadAnnotation(problem: Problem): string {
  const properties = { file: problem.file, line: problem.line ?? 1, title: 'useless: unread' };
  return annotation('error', properties, describeProblem(problem));
}

function percentEncoded(text: string, reserved: RegExp): string {
  return text.replace(reserved, encodeURIComponent);
}
