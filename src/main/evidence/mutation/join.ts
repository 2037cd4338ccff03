import { groupBy, sum } from '../../../shared/collections.js';
import type { MutationSummary, UnitMutation } from '../../../shared/mutation.js';
import type { Scored, ScoredUnit } from '../../../shared/rows.js';
import { type Measures, measureKills, type Partner } from '../../../store/index.js';
import { gatherEvidence } from './gather.js';
import type { MutationReport } from './report.js';

interface Joined {
  rows: Scored[];
  summary: MutationSummary;
}

/**
 * Returns copies of the rows and their units with a `mutation` field, which is null where no report has data. `root` is
 * the folder that was ranked.
 */
export function joinMutation(rows: Scored[], report: MutationReport | MutationReport[], root: string): Joined {
  const { evidence: _, ...joined } = joinEvidence(rows, report, root);
  return joined;
}

/** Also returns the mutants and their tests. */
export function joinEvidence(rows: Scored[], report: MutationReport | MutationReport[], root: string) {
  const { evidence, notes, samples, ...matching } = gatherEvidence(rows, [report].flat(), root);
  const measures = measureKills(evidence);
  const { sites, totals, subset } = measures;
  const settled = sites.filter(({ killed, sampled }) => killed !== null && !sampled);
  const redundant = settled.filter(({ covered, unique }) => covered > 0 && unique === 0);
  return {
    evidence,
    rows: withMeasures(rows, measures),
    summary: {
      ...totals,
      ...matching,
      matchedUnits: sites.length,
      redundantUnits: settled.length > 0 ? redundant.length : null,
      subset,
      sample:
        samples.length > 0
          ? { tested: sum(samples, ({ tested }) => tested), total: sum(samples, ({ total }) => total) }
          : null,
      notes: [...samples.map(({ note }) => note), ...notes],
    },
  };
}

function withMeasures(rows: Scored[], { files, sites }: Measures): Scored[] {
  const unitsOf = new Map(rows.map(({ file, units }) => [file, units]));
  const unitOfTest = new Map(sites.map(({ test, file, unit }) => [test, unitsOf.get(file)?.[unit]]));
  const named = ({ test, share }: Partner): UnitMutation['redundantWith'] => {
    const { file, line, fullName } = unitOfTest.get(test) as ScoredUnit;
    return { test: `${file}: ${fullName}`, file, line, share };
  };
  const ofFile = new Map(files.map(({ file, ...mutation }) => [file, mutation]));
  const sitesByFile = groupBy(sites, ({ file }) => file);

  return rows.map((row) => {
    const units = row.units.map((unit): ScoredUnit => ({ ...unit, mutation: null }));
    for (const { test, file, unit, partner, ...figures } of sitesByFile.get(row.file) ?? []) {
      (units[unit] as ScoredUnit).mutation = { ...figures, redundantWith: partner && named(partner) };
    }
    return { ...row, mutation: ofFile.get(row.file) ?? null, units };
  });
}
