/** Which tests to prove, and what the static facts say of each. */
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { TestAudit } from '../../shared/audit.js';
import { InputError } from '../../shared/errors.js';
import type { Language } from '../../shared/facts.js';
import type { UnitSignals } from '../../shared/signals.js';
import { type Checkout, repoPath } from '../checkout/checkout.js';
import { changedSince } from '../checkout/since.js';
import { languageOf } from '../checkout/test-paths.js';
import { textOrEmpty } from '../checkout/text.js';
import type { Examined } from '../pipeline/examine.js';
import { pathBelow } from '../system/paths.js';

/** One test in the source. */
export interface Site {
  /** Relative to the root. */
  file: string;
  /** The source that its file is the test of, if one is known. */
  source: string | null;
  language: Language;
  /** Its place among the tests of its file, from 1. */
  number: number;
  unit: UnitSignals;
  audit: TestAudit;
  /** Its own source, and its file's. */
  text: string;
  fileText: string;
}

/** A file or folder relative to the root, and perhaps a line in a test or suite of that file. */
export interface Target {
  path: string;
  line: number | null;
}

export function sitesOf({ record, checkout }: Examined): Site[] {
  return record.files.flatMap(({ signals: { file, source, units = [] }, language, audit }) => {
    const fileText = textOrEmpty(checkout, repoPath(checkout, file));
    const lines = fileText.split('\n');
    return units.map((unit, index) => {
      const text = lines.slice(unit.line - 1, unit.endLine).join('\n');
      return {
        file,
        source,
        number: index + 1,
        language: language as Language,
        unit,
        audit: audit?.tests[index] as TestAudit,
        text,
        fileText,
      };
    });
  });
}

/** Reads `FILE[:LINE]`. The file is looked for under the root, and then under the working directory. */
export function parseTarget(given: string, root: string): Target {
  const [, name = given, line] = /^(.+):(\d+)$/.exec(given) ?? [];
  const found = [resolve(root, name), resolve(name)].find(existsSync);
  if (!found) throw new InputError(`cannot prove ${name}: there is no such file in ${root}.`);
  const real = realpathSync.native(found);
  const path = real === root ? '' : pathBelow(root, real);
  if (path === null) throw new InputError(`cannot prove ${name}: it is outside ${root}. Give --root its package.`);
  return { path, line: line === undefined ? null : Number(line) };
}

/** Where only files are named, no others need be read. */
export function pathspecsFor(targets: Target[]): string[] {
  return targets.every(({ path }) => languageOf(path)) ? targets.map(({ path }) => `:(literal)${path}`) : [];
}

export function selectTargets(sites: Site[], targets: Target[]): Site[] {
  const chosen = new Set(targets.flatMap((target) => sitesAt(sites, target)));
  return sites.filter((site) => chosen.has(site));
}

function sitesAt(sites: Site[], { path, line }: Target): Site[] {
  const inFile = sites.filter(({ file }) => path === '' || file === path || file.startsWith(`${path}/`));
  if (inFile.length === 0) throw new InputError(`found no test in ${path || 'the root'}.`);
  if (line === null) return inFile;
  const atLine = inFile.filter(({ unit }) => unit.line <= line && line <= unit.endLine);
  if (atLine.length > 0) return atLine;
  const distance = ({ unit }: Site) => Math.abs(unit.line - line);
  const nearest = inFile.reduce((best, site) => (distance(site) < distance(best) ? site : best));
  throw new InputError(`no test is at ${path}:${line}. The nearest is at line ${nearest.unit.line}.`);
}

/** The tests whose text is new since the merge base, and all those of a file that only a changed helper affects. */
export async function selectChanged(sites: Site[], { record, checkout }: Examined, ref: string): Promise<Site[]> {
  const { paths, before } = await changedSince(checkout, ref);
  const affected = new Set(record.files.filter(({ reported }) => reported).map(({ signals }) => signals.file));
  const earlier = new Map([...affected].map((file) => [file, textBefore(before, repoPath(checkout, file))]));
  return sites.filter(
    ({ file, text }) =>
      affected.has(file) && (!paths.has(repoPath(checkout, file)) || !earlier.get(file)?.includes(unspaced(text))),
  );
}

function textBefore(before: Checkout, path: string): string {
  return before.files.has(path) ? unspaced(textOrEmpty(before, path)) : '';
}

function unspaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
