/**
 * What each test did. XCTest writes an xunit file only when it starts a process for every test, and neither library
 * writes one after a crash, so we read XCTest's log and Swift Testing's stream of events.
 */
import { parseIfJson } from '../../../system/read-input.js';
import { isXCTest, nameOf } from './test-ids.js';

export interface TestResult {
  id: string;
  /** `unfinished` began and never ended; `unreached` never began. */
  outcome: 'passed' | 'failed' | 'skipped' | 'unfinished' | 'unreached';
  /** An absolute path. Only Swift Testing reports it. */
  file?: string;
}

interface TestingRecord {
  kind: string;
  payload: {
    kind: string;
    id?: string;
    testID?: string;
    sourceLocation?: { _filePath?: string; filePath?: string };
    issue?: { isKnown: boolean; isFailure?: boolean };
  };
}

/** `'Class.method'` on Linux and `'-[Module.Class method]'` on macOS, perhaps after a test's own unended line. */
const XCTEST_LINE = /Test Case '(?:-\[[^\s.]+\.)?([^\s'.]+)[. ]([^\s'\]]+)\]?' (started|passed|failed|skipped)/g;
const SOURCE_LOCATION = /\/[^/]+:\d+:\d+$/;

export function readResults(ids: string[], log: string, events: string): TestResult[] {
  const xctest = readXCTestLog(log);
  const testing = readEvents(events);
  return ids.map((id) => {
    if (isXCTest(id)) return { id, outcome: xctest.get(nameOf(id)) ?? 'unreached' };
    // The tests of a disabled suite may get no event.
    return testing.get(id) ?? { id, outcome: 'skipped' };
  });
}

export function idsThat(outcome: TestResult['outcome'], results: TestResult[]): string[] {
  return results.filter((result) => result.outcome === outcome).map(({ id }) => id);
}

function readXCTestLog(log: string): Map<string, TestResult['outcome']> {
  return new Map(
    [...log.matchAll(XCTEST_LINE)].map(([, type, method, word]) => [
      `${type}.${method}`,
      word === 'started' ? 'unfinished' : (word as TestResult['outcome']),
    ]),
  );
}

function readEvents(events: string): Map<string, TestResult> {
  const results = new Map<string, TestResult>();
  const failed = new Set<string>();
  for (const { kind, payload } of parseRecords(events)) {
    const id = (payload.id ?? payload.testID ?? '').replace(SOURCE_LOCATION, '');
    if (kind === 'test') {
      const file = payload.sourceLocation?.filePath ?? payload.sourceLocation?._filePath;
      results.set(id, { id, outcome: 'skipped', file });
    }
    const result = results.get(id);
    if (!result) continue;
    if (payload.issue && (payload.issue.isFailure ?? !payload.issue.isKnown)) failed.add(id);
    if (payload.kind === 'testStarted') result.outcome = 'unfinished';
    if (payload.kind === 'testEnded') result.outcome = failed.has(id) ? 'failed' : 'passed';
  }
  return results;
}

/** From Swift 6.4 the streams of all test targets are joined, so a line that a crash cut short can be anywhere. */
function parseRecords(events: string): TestingRecord[] {
  const records = events.split('\n').map((line) => parseIfJson(line) as TestingRecord | null | undefined);
  return records.filter((record): record is TestingRecord => record?.payload !== undefined);
}
