// Takes a small project through discovery, linking and the audit's observation, in process.
import { beforeAll } from 'vitest';
import { examineRepo } from '../../../src/main/pipeline/examine.js';
import { extractFacts, initAst } from '../../../src/worker/extract.js';
import { type Files, makeRepo } from '../../support/repo.js';

beforeAll(initAst);

const extract = async ({ file, text, options }) => JSON.stringify(extractFacts(file, text, options));

export async function examine(files: Files, options = {}) {
  const { root } = makeRepo(files, { git: false });
  const { record } = await examineRepo(extract, { root, ...options });
  const tests = record.files.flatMap(({ signals, audit }) =>
    signals.units.map((unit, index) => {
      const { oracles, flaws, skipped } = audit.tests[index];
      const canFail = oracles.some(({ flawRule }) => !flawRule) && !flaws.some(({ fatal }) => fatal);
      return { ...unit, id: `${signals.file}::${unit.fullName}`, skipped, canFail };
    }),
  );
  return {
    tests,
    ids: tests.map(({ id }) => id),
    cannotFail: tests.filter(({ canFail, skipped }) => !canFail && !skipped).map(({ id }) => id),
    unread: record.problems.filter(({ hidesTests }) => hidesTests).map(({ file }) => file),
    leftOut: record.leftOut.map(({ path }) => path),
  };
}
