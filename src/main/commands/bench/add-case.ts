/** Adds a case to a manifest, from a mutation report and the checkout that it was made from. */
import { existsSync, realpathSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, relative, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { withoutCredentials } from '../../../shared/clone-url.js';
import { InputError } from '../../../shared/errors.js';
import { openCheckout } from '../../checkout/checkout.js';
import { readState } from '../../checkout/clones/state.js';
import { tryGit } from '../../checkout/git.js';
import { type Gathered, gatherEvidence } from '../../evidence/mutation/gather.js';
import { loadMutationReport } from '../../evidence/mutation/load.js';
import { indexScan } from '../../evidence/mutation/match.js';
import { printableJson } from '../../output/inert.js';
import { counted } from '../../output/wording.js';
import { examineRepo } from '../../pipeline/examine.js';
import { withPool } from '../../pipeline/pool.js';
import { pathBelow } from '../../system/paths.js';
import { oneLine } from '../../system/read-input.js';
import { cannotWrite, save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import { beside, CASE, type Case, inputsOf, type Manifest, readManifest } from './manifest.js';
import { portableReport } from './portable-report.js';

interface NewCase {
  report: string;
  root: string;
  /** By default, the name of the checkout's folder. */
  name?: string;
  /** By default, the checkout's `origin`, unless that is on this machine. */
  url?: string;
  note?: string;
}

export interface Added extends Pick<Gathered, 'coveringTests' | 'matchedTests'> {
  entry: Case;
  warnings: string[];
}

export async function addCase(manifestPath: string, given: NewCase): Promise<Added> {
  const manifest = existsSync(manifestPath) ? readManifest(manifestPath) : { path: manifestPath, cases: [] };
  const report = loadMutationReport(given.report);
  // A case always covers the whole repository, as a clone does, even if the report is for one package.
  const { top, commit } = await openCheckout(given.root);
  const name = given.name ?? basename(top);
  const url = given.url ?? (commit ? await originOf(top) : undefined);
  const root = rootFor(top, manifest);
  const entry = checked({ name, root, mutation: `reports/${name}.json.gz`, url, commit, note: given.note }, manifest);

  const { record } = await withPool({}, (extract) => examineRepo(extract, { root: top }));
  const rows = record.files.map(({ signals }) => signals);
  const portable = portableReport(report, indexScan(rows, top));
  const { evidence, notes, coveringTests, matchedTests } = gatherEvidence(rows, [portable], top);
  if (matchedTests === 0 || !evidence.tests.some(({ attributed }) => attributed)) {
    throw new InputError(
      `${given.report} cannot be a case, as it gives no test of ${top} a kill rate. ${notes.join(' ')}`,
    );
  }

  await write(
    { ...manifest, cases: [...manifest.cases, entry] },
    entry,
    gzipSync(JSON.stringify(portable), { level: 9 }),
    given.report,
  );
  const edits = (await readState(top))?.edits;
  const unpinned = edits ? [`The checkout has local edits (${counted(edits, 'file')}), which its commit lacks.`] : [];
  return { entry, coveringTests, matchedTests, warnings: [...notes, ...unpinned] };
}

async function originOf(top: string): Promise<string | undefined> {
  const url = (await tryGit(top, ['config', '--get', 'remote.origin.url'])).stdout.trim();
  return /^(?!file:)[\w.@-]{2,}:/.test(url) ? url : undefined;
}

/** Relative to the corpus folder if the checkout is in it, which works on any machine; otherwise to the manifest. */
function rootFor(top: string, manifest: Manifest): string {
  const corpus = process.env.USELESS_CORPUS;
  const inCorpus = corpus && existsSync(corpus) && pathBelow(realpathSync.native(corpus), top);
  return inCorpus || relative(beside(manifest, '.'), top).split(sep).join('/') || '.';
}

function checked({ url, commit, ...rest }: Case, { path, cases }: Manifest): Case {
  const { data, error } = CASE.safeParse({ ...rest, url: url && withoutCredentials(url), commit: commit ?? undefined });
  if (!data) throw new InputError(`cannot add ${rest.name}: ${oneLine(error.issues[0]?.message ?? '')}.`);
  if (cases.some(({ name }) => name.toLowerCase() === data.name.toLowerCase())) {
    throw new InputError(`${path} already has a case ${data.name}. Remove it there, or give this one another --name.`);
  }
  return data;
}

/** `given` is the path of the original report, which the reduced copy must not overwrite. */
async function write(manifest: Manifest, entry: Case, report: Buffer, given: string): Promise<void> {
  const { path, cases, others } = manifest;
  const reportPath = beside(manifest, entry.mutation);
  const inUse = inputsOf({ path, cases: cases.filter((other) => other !== entry) }).filter((input) => input !== path);
  await mkdir(dirname(reportPath), { recursive: true }).catch((error) => {
    throw cannotWrite(reportPath, error);
  });
  await checkOutputs(
    [
      { flag: '--name', path: reportPath, kind: 'mutation-report' },
      { flag: '--manifest', path, kind: 'bench-manifest' },
    ],
    [given, ...inUse],
  );
  await save(reportPath, [report]);
  await save(path, [`${printableJson({ ...others, cases })}\n`]);
}
