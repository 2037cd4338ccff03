/** Decides, before any work, whether a run may write the files that its flags name. */
import { accessSync, closeSync, constants, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { gunzipSync, constants as zlib } from 'node:zlib';
import { InputError } from '../../shared/errors.js';
import { logsOf } from '../../store/index.js';
import { nearestRepository } from '../checkout/checkout.js';
import { tryGit } from '../checkout/git.js';
import { isProgram, isTestPath } from '../checkout/test-paths.js';
import { isSameFile, isStream, pathBelow, statsOf, targetOf } from '../system/paths.js';
import { cannotWrite, draftBeside } from '../system/write-output.js';

/** `opening` matches the start of such a file, with whitespace removed, as written by any released version. */
const KINDS = {
  rows: { noun: 'the rows of a scan', opening: /^\[(?:\]$|\{.*"weakExpects":)/ },
  page: { noun: 'an HTML report', opening: /^<!doctypehtml>.{0,900}require-trusted-types-for.*<title>Testreport</ },
  baseline: { noun: 'a baseline', opening: /^\{(?:"version":\d+,"findings":|"findings":\[.*"version":\d+\}$)/ },
  reads: { noun: 'close reads', opening: /^\[(?:\]$|\{(?=.*"reasons":\[).*"reads":\[)/ },
  'reads-markdown': { noun: 'a report of close reads', opening: /^#Closereads\d/ },
  coefficients: { noun: 'fitted coefficients', opening: /^\{"strength":\{/ },
  calibration: { noun: 'a calibration', opening: /^\{"language":"\w+","fitted":/ },
  'bench-figures': { noun: "a benchmark's figures", opening: /^\[(?:\]$|\{"name":.*"unitsInReport":)/ },
  'bench-results': { noun: "a benchmark's stored results", opening: /^\{(?:"margin":[^,]+,)?"cases":\{/ },
  'bench-manifest': { noun: 'a benchmark manifest', opening: /^\{.*"cases":\[(?:\]|\{.*"mutation":)/ },
  'mutation-report': {
    noun: 'a mutation report',
    opening: /^\{(?=.*"files":\{).*(?:"mutants":\[|"schemaVersion":"\d|"language":"\w+","source":)/,
  },
  proof: { noun: 'a result of prove', opening: /^\{"version":\d+,"summary":\{"tests":\d+,"judged":/ },
  'export-index': { noun: 'the index of an export', opening: /^\{"version":\d+,"build":/ },
  parquet: { noun: 'a Parquet table', opening: /^PAR1/ },
  database: { noun: 'a database', opening: /^.{0,8}DUCK/ },
};

export interface Output {
  /** How messages name it, such as `--json`. */
  flag: string;
  /** Undefined when the flag was not given. */
  path: string | undefined;
  /**
   * A `database` is only checked for clashes with the run's other files. The store validates it and creates its folder.
   */
  kind: keyof typeof KINDS;
}

type Named = Output & { path: string };

const OPENING_BYTES = 2 ** 16;

/**
 * Common project files that share an extension with our outputs. Matching by name protects them even when untracked.
 */
const PROJECT_FILE =
  /^\.|^(?:package(?:-lock)?|npm-shrinkwrap|composer|deno|biome|nx|turbo|lerna|project|angular|global|jasmine|cypress|corpus|[jt]sconfig.*|appsettings.*|.*\.(?:conf(?:ig)?|runner|lock))\.json$|^(?:readme|changelog|contributing|license|security|agents|claude)\b.*\.md$/i;

export async function guardOutputs(outputs: Output[], inputs: (string | undefined)[]): Promise<void> {
  const named = outputs.filter((output): output is Named => output.path !== undefined);
  const files = named.filter(({ path, kind }) => kind === 'database' || !isStream(path));
  for (const [index, output] of files.entries()) {
    const other = files.slice(0, index).find((earlier) => overlap(earlier, output));
    if (other) {
      throw new InputError(
        `cannot write ${output.path}: ${output.flag} and ${other.flag} name the same file. Give each its own.`,
      );
    }
    if (inputs.some((input) => input !== undefined && isOneFile(input, output.path))) {
      throw refusal(output, 'it is an input of this run');
    }
  }
  for (const output of named) {
    if (output.kind !== 'database') await checkOne(output);
    // The store takes an empty file for a new database.
    else if (statsOf(output.path)?.size === 0n) await checkOne(output);
  }
}

async function checkOne(output: Named): Promise<void> {
  const { path } = output;
  const existing = statsOf(path);
  if (existing?.isDirectory() || /[\\/]$/.test(path)) {
    throw new InputError(`cannot write ${path}: it is a folder. Name a file.`);
  }
  const isFile = !isStream(path);
  if (existing && isFile) {
    const cause = await whyKept(output);
    if (cause) throw refusal(output, cause);
  }
  try {
    accessSync(path, constants.W_OK);
  } catch (error) {
    if (!isFile || (error as NodeJS.ErrnoException).code !== 'ENOENT') throw cannotWrite(path, error);
  }
  if (!isFile) return;
  try {
    const draft = draftBeside(targetOf(path));
    writeFileSync(draft, '', { flag: 'wx' });
    rmSync(draft);
  } catch (error) {
    throw cannotWrite(existing ? `in the folder of ${path}` : path, error);
  }
}

/** Why an existing file must not be replaced. Null for an earlier output, an empty file and a scratch file. */
async function whyKept({ path, kind }: Named): Promise<string | null> {
  const stats = statsOf(path);
  if ([1, 2].some((fd) => isSameFile(stats, statsOf(fd)))) return "this run's own output is redirected to it";
  const target = targetOf(path);
  const name = basename(target);
  const opening = openingOf(target);
  if (opening === null) return 'it cannot be read, so what it holds is unknown';
  if (KINDS[kind].opening.test(opening)) return null;

  if (isProgram(name) || name.endsWith('.d.ts')) return 'it is a test or a source file';
  if (target.split(sep).includes('.git')) return "it is one of git's own files";
  if (stats?.size === 0n) return null;
  if (PROJECT_FILE.test(name)) return 'it is a project file that useless did not write';
  const other = opening !== '[]' && Object.values(KINDS).find((each) => each.opening.test(opening));
  if (other) return `it holds ${other.noun}, not ${KINDS[kind].noun}`;
  if (stats && stats.nlink > 1n) return 'it is a hard link to a file that useless did not write';
  if (await mayBeTracked(target)) return 'it belongs to a git repository, and useless did not write it';
  return isScratch(target, opening, kind) ? null : 'useless did not write it';
}

/** A scratch file has the output's extension, is not a Markdown or HTML document, and is not among tests or sources. */
function isScratch(target: string, opening: string, kind: Output['kind']): boolean {
  const extension = { page: /\.html?$/i, 'reads-markdown': /\.md$/i }[kind as string] ?? /\.json(?:\.gz)?$/i;
  const path = pathBelow(nearestRepository(dirname(target)) ?? process.cwd(), target) ?? '';
  const isAmongCode = isTestPath(path) || /(?:^|\/)(?:src|sources|lib|app|public)\//i.test(path);
  return extension.test(target) && !/^(?:#|<!doctype|<html)/i.test(opening) && !isAmongCode;
}

function openingOf(path: string): string | null {
  let bytes = Buffer.alloc(OPENING_BYTES);
  try {
    const fd = openSync(path, 'r');
    bytes = bytes.subarray(0, readSync(fd, bytes));
    closeSync(fd);
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) bytes = gunzipSync(bytes, { finishFlush: zlib.Z_SYNC_FLUSH });
  } catch {
    return null;
  }
  return bytes.toString('utf8', 0, OPENING_BYTES).replace(/\s+/g, '');
}

/** Also true if git fails. */
async function mayBeTracked(target: string): Promise<boolean> {
  if (nearestRepository(dirname(target)) === null) return false;
  const { ok, stdout } = await tryGit(dirname(target), ['ls-files', '--', `:(literal)${basename(target)}`]);
  return !ok || stdout !== '';
}

function overlap(a: Named, b: Named): boolean {
  const filesOf = ({ path, kind }: Named) => (kind === 'database' ? [path, ...logsOf(path)] : [path]);
  return filesOf(a).some((first) => filesOf(b).some((second) => isOneFile(first, second)));
}

function isOneFile(a: string, b: string): boolean {
  const [first, second] = [statsOf(a), statsOf(b)];
  if (first || second) return isSameFile(first, second);
  const spelling = (path: string) => {
    const target = resolve(targetOf(path));
    // The usual file systems of macOS and Windows ignore case.
    return process.platform === 'linux' ? target : target.normalize().toLowerCase();
  };
  return spelling(a) === spelling(b);
}

function refusal({ path, flag }: Named, cause: string): InputError {
  return new InputError(`cannot write ${path}: ${cause}. Give ${flag} another file.`);
}
