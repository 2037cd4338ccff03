/** Chooses the source lines to embed. Embedding every line would make the page too large to share. */
import type { AuditFinding } from '../../shared/audit.js';
import { worstFirst } from '../../shared/rows.js';
import { isFlagged, type LineRange, type PageFile, type PageRow, type PageTest, withContext } from './data.js';

/** Characters of source in one page, which compress to about a sixth. */
export const SOURCE_ALLOWANCE = 4_000_000;

const MAX_TEST_LINES = 80;
const MAX_LINE_LENGTH = 240;

type Request = [file: PageFile, ranges: LineRange[]];

/** Fills each file's `text` in order of priority, until `allowance` characters are used. */
export function fillExcerpts(texts: Map<PageFile, string[]>, audit: AuditFinding[], allowance: number): void {
  let left = allowance;
  for (const [file, ranges] of requestsByPriority([...texts.keys()], audit)) {
    if (left <= 0) return;
    const lines = texts.get(file) as string[];
    for (const [first, last] of ranges) {
      for (let line = Math.max(1, first); line <= Math.min(last, lines.length); line++) {
        if (line in file.text) continue;
        const text = shortened(lines[line - 1] as string);
        file.text[line] = text;
        left -= text.length + 1;
      }
    }
  }
}

function* requestsByPriority(files: PageFile[], audit: AuditFinding[]): Generator<Request> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const ofFinding = (finding: AuditFinding): Request => [
    byPath.get(finding.file) as PageFile,
    [bodyOf(finding), withContext([finding.evidenceLine, finding.evidenceLine])],
  ];
  const ofFile = (file: PageFile): Request => [file, termRanges(file)];
  const ofTest = ({ file, test }: { file: PageFile; test: PageTest }): Request => [
    file,
    [bodyOf(test), ...termRanges(test)],
  ];
  const tests = files.flatMap((file) => file.tests.map((test) => ({ file, test })));
  tests.sort((a, b) => worstFirst(a.test, b.test));

  yield* audit.filter(({ gates }) => gates).map(ofFinding);
  yield* files.filter(isFlagged).map(ofFile);
  yield* tests.filter(({ test }) => isFlagged(test)).map(ofTest);
  yield* audit.map(ofFinding);
  yield* files.map(ofFile);
  yield* tests.map(ofTest);
}

function termRanges({ terms }: PageRow): LineRange[] {
  return terms.flatMap(({ lines }) => lines.map((range) => withContext(range)));
}

function bodyOf({ line, endLine }: { line: number; endLine: number }): LineRange {
  return [line, Math.min(endLine, line + MAX_TEST_LINES - 1)];
}

function shortened(line: string): string {
  const spaced = line.trimEnd().replaceAll('\t', '  ');
  return spaced.length > MAX_LINE_LENGTH ? `${spaced.slice(0, MAX_LINE_LENGTH)} …` : spaced;
}
