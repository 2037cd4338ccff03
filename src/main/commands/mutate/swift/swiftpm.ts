/** The `swift` commands that a run needs. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix, resolve, sep } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import { oneLine } from '../../../system/read-input.js';
import { type ProcessResult, runProcess } from '../../../system/run-process.js';
import type { RepoCopy } from '../options.js';
import { batchesOf, filterFor, isXCTest, parseTestList } from './test-ids.js';
import { readResults, type TestResult } from './test-results.js';

export interface Target {
  module: string;
  isTest: boolean;
  /** Swift files, relative to the root. */
  files: string[];
}

export interface TestRun {
  results: TestResult[];
  /** `red` is an orderly end with a failing exit code. */
  end: 'green' | 'red' | 'crashed' | 'timed-out';
  output: string;
}

interface Description {
  targets: { c99name?: string; name: string; type: string; path: string; sources: string[] }[];
}

/** The index store cannot be disabled: on Linux, SwiftPM uses it to discover XCTest methods. */
const LEAN_BUILD = ['-debug-info-format', 'none', '-Xswiftc', '-index-ignore-system-modules'];
/** A mutant often leaves unreachable code, and that warning must not fail the build. */
const TOLERANT_BUILD = ['-Xswiftc', '-no-warnings-as-errors'];
const COVERAGE_BUILD = ['--enable-code-coverage', '--scratch-path', '.build/coverage'];
const NO_TOOLCHAIN = 'cannot find `swift` on PATH. Install a Swift toolchain to mutate a Swift package.';
/** Symbolicating a crash takes seconds, and the backtrace is not used. */
const ENVIRONMENT = { SWIFT_BACKTRACE: 'enable=no' };
const DIED = /^error: .*(?:unexpected signal|signal code)/m;

/** Throws if there is no working toolchain. */
export async function swiftVersion(): Promise<string> {
  const { output, exitCode } = await runProcess('swift', ['--version'], { cwd: tmpdir(), whenMissing: NO_TOOLCHAIN });
  if (exitCode !== 0) throw new InputError(`\`swift --version\` fails: ${errorLineIn(output)}.`);
  return /Swift version .*/.exec(output)?.[0] ?? '';
}

/** The first error in a tool's output, or else its last line. */
export function errorLineIn(output: string): string {
  const lines = output.trim().split('\n');
  const error =
    lines.find((line) => /:\d+: (?:fatal )?error: /i.test(line)) ?? lines.find((line) => /error: /i.test(line));
  return oneLine(error ?? lines.at(-1) ?? '').slice(0, 300);
}

/** One build of the copy. The build that measures coverage has its own folder, so mutants run without its counters. */
export class SwiftPackage {
  private readonly flags: string[];

  constructor(
    private readonly copy: RepoCopy,
    private readonly timeoutMs: number,
    kind: 'plain' | 'coverage',
  ) {
    this.flags = [...LEAN_BUILD, ...TOLERANT_BUILD, ...(kind === 'coverage' ? COVERAGE_BUILD : [])];
  }

  async targets(): Promise<Target[]> {
    const output = await this.must('read Package.swift', ['package', 'describe', '--type', 'json']);
    const { targets }: Description = JSON.parse(/^\{$.*^\}/ms.exec(output)?.[0] ?? '{"targets":[]}');
    return targets.map(({ c99name, name, type, path, sources }) => ({
      module: c99name ?? name,
      isTest: type === 'test',
      files: sources.filter((file) => file.endsWith('.swift')).map((file) => posix.join(path, file)),
    }));
  }

  /** Every product is built, because tests may start the package's executables. */
  build(): Promise<ProcessResult> {
    return this.swift(['build', '--build-tests', ...this.flags]);
  }

  async buildUnchanged(): Promise<void> {
    await this.must('build the package before any mutant', ['build', '--build-tests', ...this.flags]);
  }

  async listTests(): Promise<string[]> {
    return parseTestList(await this.must('list the tests', ['test', 'list', '--skip-build', ...this.flags]));
  }

  /** Where each run of the tests leaves its coverage. */
  async coveragePath(): Promise<string> {
    const output = await this.must('locate the coverage', ['test', '--show-codecov-path', ...this.flags]);
    const [path] = /^.*\.json$/m.exec(output) ?? [];
    if (!path) throw new InputError('swift does not say where it writes coverage. Try --coverage none.');
    return resolve(this.copy.root, path);
  }

  async test(ids: string[]): Promise<TestRun> {
    const all: TestRun = { results: [], end: 'green', output: '' };
    for (const batch of batchesOf(ids)) {
      const { results, end, output } = await this.testBatch(batch);
      all.results.push(...results);
      if (end !== 'green') Object.assign(all, { end, output });
      if (end === 'crashed' || end === 'timed-out') break;
    }
    return all;
  }

  private async testBatch(ids: string[]): Promise<TestRun> {
    const events = join(this.copy.state, 'events.jsonl');
    rmSync(events, { force: true });
    // Toolchains from before Swift Testing do not know these flags.
    const eventFlags = ids.every(isXCTest) ? [] : ['--event-stream-output-path', events, '--event-stream-version', '0'];
    const args = ['test', '--skip-build', ...this.flags, ...eventFlags, '--filter', filterFor(ids)];
    const { output, exitCode, timedOut } = await this.swift(args, this.timeoutMs);

    const results = readResults(ids, output, existsSync(events) ? readFileSync(events, 'utf8') : '');
    if (timedOut) return { results, output, end: 'timed-out' };
    const isCutShort = results.some(({ outcome }) => outcome === 'unfinished' || outcome === 'unreached');
    if (isCutShort || (exitCode !== 0 && DIED.test(output))) return { results, output, end: 'crashed' };
    return { results, output, end: exitCode === 0 ? 'green' : 'red' };
  }

  private async must(job: string, args: string[]): Promise<string> {
    const { output, exitCode } = await this.swift(args);
    if (exitCode !== 0) throw new InputError(`swift cannot ${job}: ${errorLineIn(output)}.`);
    return output;
  }

  /** Paths in the output become relative, so that a message points at the user's file and not at its copy. */
  private async swift(args: string[], timeoutMs?: number): Promise<ProcessResult> {
    const { root } = this.copy;
    const result = await runProcess('swift', args, {
      cwd: root,
      env: ENVIRONMENT,
      timeoutMs,
      whenMissing: NO_TOOLCHAIN,
    });
    return { ...result, output: result.output.replaceAll(root + sep, '') };
  }
}
