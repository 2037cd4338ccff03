import { InputError } from '../../../shared/errors.js';
import { placeOf } from '../../checkout/checkout.js';
import { loadConfig } from '../../checkout/config.js';
import { proofDocument } from '../../evidence/proof.js';
import { jsonDocument } from '../../output/json.js';
import { print, warn, withLoggedProgress } from '../../output/print.js';
import { examineRepo } from '../../pipeline/examine.js';
import { withPool } from '../../pipeline/pool.js';
import { DEFAULTS, proveTests } from '../../prover/prove.js';
import { parseTarget, pathspecsFor, selectChanged, selectTargets, sitesOf } from '../../prover/selection.js';
import { save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import type { ProveFlags } from './command.js';
import { proofText } from './report.js';

export async function run(flags: ProveFlags, operands: string[]): Promise<number> {
  const place = placeOf(flags.root);
  const { root } = place;
  const targets = operands.map((operand) => parseTarget(operand, root));
  await checkOutputs([{ flag: '--out', path: flags.out, kind: 'proof' }], [flags.config]);
  const config = await loadConfig(place, flags.config);

  const { since } = flags;
  const patterns = [...pathspecsFor(targets), ...config.exclusions];
  const examined = await withPool({ jobs: flags.jobs }, (extract) =>
    examineRepo(extract, { root, since, patterns, assertionNames: config.assertionNames }),
  );
  for (const warning of examined.warnings) warn(warning);
  const all = sitesOf(examined);
  if (all.length === 0 && targets.length === 0) throw new InputError(`found no test in ${root}.`);
  const named = targets.length > 0 ? selectTargets(all, targets) : all;
  const wanted = since === undefined ? named : await selectChanged(named, examined, since);

  const { faults, seed, resume, budget: budgetSeconds, jobs = DEFAULTS.jobs } = flags;
  const proof = await withLoggedProgress((show) =>
    proveTests({ checkout: examined.checkout, all, wanted }, { faults, seed, resume, budgetSeconds, jobs, show }),
  );
  await print(flags.format === 'json' ? jsonDocument({ ...proof }) : proofText(proof));
  const { tests, judged, gating } = proof.summary;
  if (tests > 0 && judged === 0) {
    warn('no test could be judged.');
    return 2;
  }
  if (flags.out !== undefined) await save(flags.out, jsonDocument(proofDocument(proof)));
  return flags.check && gating > 0 ? 1 : 0;
}
