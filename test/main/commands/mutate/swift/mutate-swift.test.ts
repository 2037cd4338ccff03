/** The loop and its faults, with a scripted `swift`. */
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { mutateSwift } from '../../../../../src/main/commands/mutate/swift/mutate-swift.js';
import { uselessJson } from '../../../../support/cli.js';
import { makeRepo } from '../../../../support/repo.js';

const SCRIPT = readFileSync(new URL('fixtures/scripted-swift.sh', import.meta.url), 'utf8');
const SOURCE = 'Sources/Lib/Lib.swift';

afterEach(() => vi.unstubAllEnvs());

function scriptedPackage(lines: string[], files = {}) {
  const repo = makeRepo({ 'Package.swift': '', [SOURCE]: `${lines.join('\n')}\n`, ...files });
  const notes = makeRepo({ swift: SCRIPT }, { git: false });
  chmodSync(join(notes.root, 'swift'), 0o755);
  vi.stubEnv('PATH', `${notes.root}${delimiter}${process.env.PATH}`);
  vi.stubEnv('TMPDIR', notes.root);
  vi.stubEnv('SCRIPTED_SWIFT_NOTES', notes.root);

  const out = join(notes.root, 'mutation.json');
  const shown: string[] = [];
  const defaults = { root: repo.root, mutate: [], only: null, max: 300, seed: 1, coverage: 'suite', out };
  const mutate = async (options = {}) => {
    const show = (status: string) => shown.push(status);
    const report = await mutateSwift({ ...defaults, timeoutMs: 60_000, resume: false, show, ...options });
    return report.files[SOURCE].mutants;
  };
  const noted = (name: string) => readFileSync(join(notes.root, name), 'utf8').trimEnd().split('\n');
  return { repo, notes, out, shown, mutate, noted };
}

const statuses = (mutants) => mutants.map(({ status }) => status);

describe('a run', () => {
  test('gives each mutant only the suites that cover it, and shows the time left', async () => {
    const { mutate, noted, shown } = scriptedPackage([
      'a + b // kills A/testTwo',
      'a + b // reaches B/testThree',
      'a + b',
      'a + b // constant',
    ]);
    expect(statuses(await mutate())).toEqual(['Killed', 'Survived', 'NoCoverage', 'Ignored']);
    expect(noted('ran').filter((line) => line.startsWith('a - b'))).toEqual([
      'a - b // kills A/testTwo: LibTests.A/testOne LibTests.A/testTwo',
      'a - b // reaches B/testThree: LibTests.B/testThree',
    ]);
    expect(shown.at(-1)).toMatch(/^1 of 2 mutants tested, about \d+ s left$/);
  });

  test('with --coverage none runs every test that --filter selects', async () => {
    const { mutate, noted } = scriptedPackage(['a + b']);
    expect(statuses(await mutate({ coverage: 'none', filter: 'test(One|Three)' }))).toEqual(['Survived']);
    expect(noted('ran').at(-1)).toBe('a - b: LibTests.A/testOne LibTests.B/testThree');
  });

  test('with --coverage none still gives figures when it is joined', async () => {
    const { mutate, repo, out } = scriptedPackage(['a + b // kills A/testOne'], {
      'Tests/LibTests/A.swift':
        'import XCTest\nclass A: XCTestCase {\n  func testOne() { XCTAssertEqual(f(), 1) }\n}\n',
    });
    await mutate({ coverage: 'none' });
    const [row] = (await uselessJson(repo.root, '--mutation', out)).rows;
    expect(row.units[0].mutation).toMatchObject({ covered: 1, killed: 1, unique: 1 });
  });

  test('under --max draws from the covered mutants alone, by --seed', async () => {
    const { mutate } = scriptedPackage(Array.from({ length: 40 }, (_, at) => `a + b // ${at % 2 ? 'A/' : ''}`));
    const draw = async (seed: number) => (await mutate({ max: 2, seed })).map(({ id, status }) => `${id} ${status}`);
    const first = await draw(1);
    expect(first).toEqual([expect.stringMatching(/[13579] Survived/), expect.stringMatching(/[13579] Survived/)]);
    expect(await draw(2)).not.toEqual(first);
  });

  test('reports the same places for a source with CRLF and a BOM, and leaves it as it was', async () => {
    const text = '\uFEFFa + b // A/\r\né + b // kills B/testThree\r\n';
    const { mutate, repo } = scriptedPackage([], { [SOURCE]: text });
    expect((await mutate()).map(({ location }) => location)).toEqual([
      { start: { line: 1, column: 3 }, end: { line: 1, column: 4 } },
      { start: { line: 2, column: 3 }, end: { line: 2, column: 4 } },
    ]);
    expect(readFileSync(join(repo.root, SOURCE), 'utf8')).toBe(text);
  });

  test('credits no kill when the tests end early, even with exit code 0', async () => {
    const { mutate } = scriptedPackage(['a + b // kills A/testOne, exits A/testTwo', 'a + b // A/']);
    expect(await mutate()).toMatchObject([{ status: 'RuntimeError', killedBy: undefined }, { status: 'Survived' }]);
  });

  test('fails with the cause, and keeps the earlier report, when no mutant gets a verdict', async () => {
    const { mutate, notes, out } = scriptedPackage(['a + b // exits A/testTwo']);
    notes.write({ 'mutation.json': 'earlier' });
    await expect(mutate()).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(
        /^no mutant got a verdict.*1 crashed or cut short \(they crashed during LibTests.A\/testTwo/,
      ),
    });
    expect(readFileSync(out, 'utf8')).toBe('earlier');
  });

  test.each([
    [{}, false],
    [{ filter: 'test' }, false],
    [{ max: 1 }, { covered: 2, filtered: false }],
    [{ filter: 'One' }, { covered: 2, filtered: true }],
  ])('with %j records the sample %j', async (options, sample) => {
    const { mutate, out } = scriptedPackage(['a + b // A/', 'a + b // A/']);
    await mutate({ coverage: 'none', ...options });
    expect(JSON.parse(readFileSync(out, 'utf8')).sample).toEqual(sample);
  });

  test('ends every process of a mutant that runs out of time, and goes on', async () => {
    const { mutate, noted } = scriptedPackage(['a + b // hangs A/testTwo', 'a + b // kills A/testOne']);
    expect(await mutate({ timeoutMs: 2000, coverage: 'none' })).toMatchObject([
      { status: 'Timeout', statusReason: 'time ran out during LibTests.A/testTwo', killedBy: undefined },
      { status: 'Killed' },
    ]);
    // Where nothing reaps orphans, an ended process stays as a zombie.
    const stateOf = (pid: string) => spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim();
    await expect.poll(() => stateOf(noted('pid')[0])).toMatch(/^(Z|$)/);
  });
});

describe('--resume', () => {
  async function interrupted() {
    const scripted = scriptedPackage(['a + b // kills A/testOne', 'a + b // fills the disk A/']);
    await expect(scripted.mutate()).rejects.toThrow(/No space left on device\. Go on with --resume/);
    scripted.notes.write({ room: '', built: '', ran: '' });
    return scripted;
  }

  test('repeats neither the coverage pass nor a finished mutant', async () => {
    const { mutate, noted, repo } = await interrupted();
    repo.write({ 'README.md': 'No test reads this.' });
    expect(await mutate({ resume: true })).toMatchObject([
      { status: 'Killed', killedBy: ['0'] },
      { status: 'Survived' },
    ]);
    expect(noted('built')).toEqual(['a - b // fills the disk A/']);
    expect(noted('ran')).toHaveLength(2);
  });

  test('names what changed, and keeps the results until it is changed back', async () => {
    const { mutate, noted, repo } = await interrupted();
    await expect(mutate({ resume: true, seed: 2 })).rejects.toThrow('cannot resume: --seed changed');
    repo.write({ 'Tests/LibTests/New.swift': '' });
    await expect(mutate({ resume: true })).rejects.toThrow('cannot resume: Tests/LibTests/New.swift changed');
    repo.remove('Tests');
    await mutate({ resume: true });
    expect(noted('built')).toHaveLength(1);
  });
});

describe('a run that cannot start', () => {
  test('names the tests that are red before any mutant', async () => {
    const { mutate, out } = scriptedPackage(['a + b // A/'], { red: 'A/testTwo B/testThree' });
    await expect(mutate()).rejects.toThrow('before any mutant: LibTests.A/testTwo, LibTests.B/testThree failed.');
    expect(existsSync(out)).toBe(false);
  });

  test.each([
    [['a + b', 'syntax error'], {}, `before any mutant: ${SOURCE}:1:8: error: expected expression.`],
    [['a + b'], { filter: 'Nobody' }, '--filter matches no test. Their ids look like LibTests.A/testOne.'],
    [['a + b'], { filter: 'Cart(' }, '--filter needs a regular expression, got "Cart(".'],
    [['a + b'], { mutate: ['Package.swift'] }, 'no Swift source of the package matches Package.swift.'],
    [['a + b'], {}, 'no test runs any mutant of these sources.'],
    [['import Foundation'], {}, 'these sources hold nothing to mutate.'],
  ])('says why: %j with %j', async (lines, options, message) => {
    await expect(scriptedPackage(lines).mutate(options)).rejects.toThrow(message);
  });

  test('says in one line that the toolchain is missing', async () => {
    const { mutate, repo } = scriptedPackage(['a + b']);
    vi.stubEnv('PATH', repo.root);
    await expect(mutate()).rejects.toMatchObject({
      name: 'InputError',
      message: 'cannot find `swift` on PATH. Install a Swift toolchain to mutate a Swift package.',
    });
  });
});
