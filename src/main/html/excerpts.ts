/** Chooses the source that a page carries. All of it would make the page too large to pass around. */
import type { AuditFinding } from '../../shared/audit.js';
import type { Stretch } from '../../shared/signals.js';
import type { PageFile, PageRow, PageTest } from './data.js';

/** Characters of source in one page, which compress to about a sixth. */
export const SOURCE_ALLOWANCE = 4_000_000;

const CONTEXT_LINES = 2;
const LINES_OF_A_PLACE = 8;
const LINES_OF_A_TEST = 80;
const LONGEST_LINE = 240;

type Want = [file: PageFile, stretches: Stretch[]];

/** Fills each file's `text`, what matters most first, until the allowance runs out. */
export function fillExcerpts(texts: Map<PageFile, string[]>, audit: AuditFinding[], allowance: number): void {
  let left = allowance;
  for (const [file, stretches] of wants([...texts.keys()], audit)) {
    if (left <= 0) return;
    const lines = texts.get(file) as string[];
    for (const [first, last] of stretches) {
      for (let line = Math.max(1, first); line <= Math.min(last, lines.length); line++) {
        if (line in file.text) continue;
        const text = shortened(lines[line - 1] as string);
        file.text[line] = text;
        left -= text.length + 1;
      }
    }
  }
}

function* wants(files: PageFile[], audit: AuditFinding[]): Generator<Want> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const isFlagged = ({ finding }: PageRow) => finding !== 'clean';
  const ofFinding = (finding: AuditFinding): Want => [
    byPath.get(finding.file) as PageFile,
    [bodyOf(finding), around([finding.evidenceLine, finding.evidenceLine])],
  ];
  const ofFile = (file: PageFile): Want => [file, placesOf(file)];
  const ofTest = ({ file, test }: { file: PageFile; test: PageTest }): Want => [
    file,
    [bodyOf(test), ...placesOf(test)],
  ];
  const tests = files.flatMap((file) => file.tests.map((test) => ({ file, test })));
  tests.sort((a, b) => b.test.score - a.test.score);

  yield* audit.filter(({ gates }) => gates).map(ofFinding);
  yield* files.filter(isFlagged).map(ofFile);
  yield* tests.filter(({ test }) => isFlagged(test)).map(ofTest);
  yield* audit.map(ofFinding);
  yield* files.map(ofFile);
  yield* tests.map(ofTest);
}

function placesOf({ terms }: PageRow): Stretch[] {
  return terms.flatMap(({ lines }) => lines.map(around));
}

function around([first, last]: Stretch): Stretch {
  return [first - CONTEXT_LINES, Math.min(last + CONTEXT_LINES, first + LINES_OF_A_PLACE)];
}

function bodyOf({ line, endLine }: { line: number; endLine: number }): Stretch {
  return [line, Math.min(endLine, line + LINES_OF_A_TEST - 1)];
}

function shortened(line: string): string {
  const spaced = line.trimEnd().replaceAll('\t', '  ');
  return spaced.length > LONGEST_LINE ? `${spaced.slice(0, LONGEST_LINE)} …` : spaced;
}
