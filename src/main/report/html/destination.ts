import { checkOutputs } from '../output.js';

/** Fails before the scan if the page could not be saved, or would replace another file of the run. */
export function checkPagePath(html: string, { json, db }: { json?: string; db?: string }, inputs: string[]) {
  return checkOutputs(
    [
      { flag: '--db', path: db, kind: 'database' },
      { flag: '--json', path: json, kind: 'rows' },
      { flag: '--html', path: html, kind: 'page' },
    ],
    inputs,
  );
}
