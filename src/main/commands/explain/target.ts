/** Turns `FILE[:LINE]` into a row of the ranking, or into one line that says why there is none. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import type { LeftOut, Problem } from '../../../shared/records.js';
import type { Scored } from '../../../shared/rows.js';
import { nearestRepository, placeOf } from '../../checkout/checkout.js';
import { mayHoldTests } from '../../checkout/test-paths.js';
import type { Source } from '../../explanation/explain-data.js';
import { whyLeftOut } from '../../output/left-out.js';
import { describeProblem } from '../../output/problems.js';
import { counted } from '../../output/wording.js';
import { pathBelow } from '../../system/paths.js';

export interface Target {
  /** The folder to scan. */
  root: string;
  /** From the root, as reports show it. */
  file: string;
  line?: number;
}

const SUGGESTIONS = 3;

/** Without a root, the file's own repository is scanned, so that the score is the same from any folder. */
export function locate(operand: string, givenRoot: string | undefined): Target {
  const { path, line } = parseOperand(operand);
  const bases =
    givenRoot === undefined ? ['.', nearestRepository(process.cwd()) ?? '.'] : [placeOf(givenRoot).root, '.'];
  const found = bases.map((base) => resolve(base, path)).find((candidate) => existsSync(candidate));
  if (found === undefined) {
    throw new InputError(`there is no file ${path}, here or in ${givenRoot ?? 'the root of the repository'}.`);
  }
  if (statSync(found).isDirectory()) {
    throw new InputError(`${path} is a folder. Name a test file, or rank the folder with useless --root ${path}.`);
  }
  // The file itself may be a link, and is then listed under the link's name.
  const folder = realpathSync.native(dirname(found));
  const root = givenRoot === undefined ? rootAbove(folder) : placeOf(givenRoot).root;
  const file = pathBelow(root, join(folder, basename(found)));
  if (file === null)
    throw new InputError(`${path} is outside the root ${givenRoot}. Give --root a folder that holds it.`);
  return { root, file, line };
}

/** Editors and stack traces add a column. */
function parseOperand(operand: string): { path: string; line?: number } {
  const [, path, line] = /^(.+?):(\d+)(?::\d+)?:?$/s.exec(operand) ?? [];
  return path === undefined ? { path: operand } : { path, line: Number(line) };
}

function rootAbove(folder: string): string {
  const here = realpathSync.native('.');
  return nearestRepository(folder) ?? (pathBelow(here, folder) === null ? folder : here);
}

export function rowOf({ file }: Target, rows: Scored[], problems: Problem[], leftOut: LeftOut[] = []): Scored {
  const row = rows.find((candidate) => candidate.file === file);
  if (row) return row;
  const problem = problems.find((candidate) => candidate.file === file);
  if (problem) throw new InputError(`${describeProblem(problem)}.`);
  const entry = leftOut.find(({ paths }) => paths?.includes(file));
  if (entry) throw new InputError(`${file} is left out of this scan (${whyLeftOut(entry)}).`);
  const tests = rows.filter(({ source }) => source === file).map((test) => test.file);
  if (tests.length > 0) {
    throw new InputError(`${file} is not a test file. It is tested by ${tests.slice(0, SUGGESTIONS).join(', ')}.`);
  }
  throw new InputError(
    mayHoldTests(file)
      ? `${file} is not a test file of this scan: it registers no test, or is ignored, excluded or among fixtures.`
      : `${file} is not a test file. If it holds tests under an unusual name, select it with --pattern.`,
  );
}

/** The indexes of the innermost tests that hold the line. Several tests can share a line. */
export function testsAt(line: number, { file, lines, units }: Scored, source: Source | undefined): number[] {
  // Decorators and attributes belong to a test, and lie above the line where it is declared.
  const endOfLine = source?.lines.slice(0, line).join('\n').length ?? 0;
  const hasBegun = (index: number) => (source?.linked.tests[index]?.block.start ?? endOfLine) < endOfLine;
  const holding = [...units.entries()].filter(
    ([index, unit]) => (unit.line <= line || hasBegun(index)) && line <= unit.endLine,
  );
  const fewest = Math.min(...holding.map(([, unit]) => unit.lines));
  if (holding.length > 0) return holding.filter(([, unit]) => unit.lines === fewest).map(([index]) => index);
  if (line < 1 || line > lines) throw new InputError(`${file} has ${counted(lines, 'line')}, so no line ${line}.`);
  const distance = (unit: { line: number; endLine: number }) => Math.max(unit.line - line, line - unit.endLine);
  const [nearest] = units.toSorted((a, b) => distance(a) - distance(b));
  const hint = nearest ? `The nearest is at line ${nearest.line}, "${nearest.name}". ` : '';
  throw new InputError(`${file}:${line} is in no test. ${hint}Leave out the line to explain the file.`);
}
