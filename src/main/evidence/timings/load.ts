/** Import this lazily: zod and the XML parser are slow to load. */

import { resolve } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { parseIfJson, parseJsonInput, readInput } from '../../system/read-input.js';
import { readJest, readMocha, readPlaywright } from './formats/json.js';
import { readJunit, readPytest, readSwiftXunit, withSwiftTwin } from './formats/junit.js';
import { readTrx } from './formats/trx.js';
import { type Format, type ReportedGroup, type TimingReport, WHAT } from './report.js';
import { parseXml } from './xml.js';

const JSON_FORMATS = [readJest, readPlaywright, readMocha];
const XML_FORMATS = [readTrx, readPytest, readSwiftXunit, readJunit];

/** Where a report begins in redirected output, after npm's banner and whatever the tests logged. */
const REPORT_START =
  /\{\s*"(?:num\w+TestSuites":|testResults":|stats":\s*\{\s*"suites"|config":\s*\{\r?\n)|<\?xml\s|<(?:testsuites?|TestRun)[\s>]/;

/** Reads reports of any supported format, recognised by content. */
export function loadTimings(paths: string[]): TimingReport {
  const distinct = new Map(paths.flatMap(withSwiftTwin).map((path) => [resolve(path), path]));
  return { groups: [...distinct.values()].flatMap(loadReport) };
}

function loadReport(path: string): ReportedGroup[] {
  const text = readInput(path, WHAT).trim();
  const groups = readGroups(text, path);
  if (groups) return groups;
  throw new InputError(
    `the ${WHAT} ${path} is in no known format. Use the JSON reporter of Vitest, Jest, Playwright or mocha, JUnit XML or TRX.`,
  );
}

function readGroups(text: string, path: string): ReportedGroup[] | null {
  const asJson = (json: unknown) => (json instanceof Object ? readWithFirst(JSON_FORMATS, json, path) : null);
  const whole = parseIfJson(text);
  if (whole !== undefined) return asJson(whole);

  const report = text.slice(Math.max(text.search(REPORT_START), 0));
  if (report.startsWith('<')) {
    const root = parseXml(report, path);
    return root ? readWithFirst(XML_FORMATS, root, path) : null;
  }
  return report === '' || report.startsWith('{') ? asJson(parseJsonInput(withoutTrailer(report), path, WHAT)) : null;
}

/** Runners write JSON on one line, or indented so that only its last brace starts a line. */
function withoutTrailer(json: string): string {
  const end = json.search(/^\{\r?\n/.test(json) ? /(?<=\n\})/ : /(?<=\})\r?\n/);
  return end < 0 ? json : json.slice(0, end);
}

function readWithFirst<Document>(
  formats: Format<Document>[],
  document: Document,
  path: string,
): ReportedGroup[] | null {
  for (const format of formats) {
    const groups = format(document, path);
    if (groups) return groups;
  }
  return null;
}
