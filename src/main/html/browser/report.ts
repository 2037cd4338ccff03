/** Loads the page's data, and links each row to its file, repository and audit findings. */
import type { AuditFinding } from '../../../shared/audit.js';
import type { PageFile, PageHead, PageRepo, PageRow, PageTest } from '../data.js';

interface Links {
  /** Names the row in a URL. */
  id: string;
  repo: Repo;
  audit: LinkedFinding[];
  /** Strength was fitted to this row's language. */
  isValidated: boolean;
  /** It covers enough mutants for its kill rate to mean something. */
  isMeasured: boolean;
}

export type TestFile = Omit<PageFile, 'tests'> & Links & { tests: Test[] };
export type Test = PageTest & Links & { file: TestFile };
export type Row = TestFile | Test;
export type LinkedFinding = Omit<AuditFinding, 'file'> & { id: string; file: TestFile };
export type Repo = Omit<PageRepo, 'files' | 'audit'> & { files: TestFile[]; audit: LinkedFinding[] };
export type Report = PageHead & { repos: Repo[]; byId: Map<string, Row | LinkedFinding> };
export type Scope = ReturnType<typeof scopeOf>;

/** Axes and bars reach at least this score, so that low scores are not stretched to look high. */
export const SHORTEST_SCALE = 50;

export async function loadReport(): Promise<Report> {
  const blocks = [...document.querySelectorAll('script[type="application/gzip"]')];
  const [head, ...repos] = (await Promise.all(blocks.map(unpack))) as [PageHead, ...PageRepo[]];
  const linked = repos.map((repo) => link(repo, head));
  return { ...head, repos: linked, byId: assignIds(linked, head) };
}

/** Ids are made of titles and not of lines, so that a link finds the same test in a later report, or none. */
function assignIds(repos: Repo[], { isCorpus }: PageHead): Report['byId'] {
  const byId: Report['byId'] = new Map();
  const assign = (row: Row | LinkedFinding, name: string) => {
    row.id = name;
    for (let copy = 2; byId.has(row.id); copy++) row.id = `${name}~${copy}`;
    byId.set(row.id, row);
  };
  for (const file of repos.flatMap(({ files }) => files)) {
    assign(file, isCorpus ? `${file.repo.name}/${file.path}` : file.path);
    for (const test of file.tests) assign(test, `${file.id}::${test.title}`);
    for (const finding of file.audit) assign(finding, `${file.id}::${finding.test ?? ''}::${finding.rule}`);
  }
  return byId;
}

function unpack(block: Element): Promise<unknown> {
  const binary = atob(block.textContent);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function link(data: PageRepo, { enoughMutants }: PageHead): Repo {
  const repo: Repo = { ...data, files: [], audit: [] };
  repo.files = data.files.map((fileData) => {
    const isValidated = fileData.language === 'javascript';
    const linksOf = ({ covered = 0, killRate }: PageRow): Links => {
      return { id: '', repo, audit: [], isValidated, isMeasured: covered >= enoughMutants && killRate !== null };
    };
    const file: TestFile = { ...fileData, ...linksOf(fileData), tests: [] };
    file.tests = fileData.tests.map((test) => Object.assign(test, linksOf(test), { file }));
    return file;
  });
  const files = new Map(repo.files.map((file) => [file.path, file]));
  repo.audit = data.audit.map((finding) => ({ ...finding, id: '', file: files.get(finding.file) as TestFile }));
  for (const finding of repo.audit) {
    finding.file.audit.push(finding);
    const test = finding.file.tests.find(({ line, title }) => line === finding.line && title === finding.test);
    test?.audit.push(finding);
  }
  return repo;
}

/** What the page shows at the moment: all repositories, or the one with this name. */
export function scopeOf(report: Report, name: string) {
  const chosen = report.repos.find((repo) => repo.name === name);
  const repos = chosen ? [chosen] : report.repos;
  const files = repos.flatMap((repo) => repo.files);
  const tests = files.flatMap((file) => file.tests);
  return {
    report,
    repos,
    chosen,
    isMany: report.isCorpus && !chosen,
    median: files.length > 0 ? (chosen ?? report).median : null,
    p90: files.length > 0 ? (chosen ?? report).p90 : null,
    failures: chosen ? [] : report.failures,
    files,
    tests,
    topScore: [...files, ...tests].reduce((most, { score }) => Math.max(most, score), SHORTEST_SCALE),
    audit: repos.flatMap((repo) => repo.audit),
    hasMutation: repos.some((repo) => repo.mutation),
  };
}

export function isFile(row: Row): row is TestFile {
  return 'tests' in row;
}

export function failsGate(row: Row): boolean {
  return row.audit.some(({ gates }) => gates);
}

export function cannotFail({ finding }: Row): boolean {
  return finding === 'cannot-fail';
}

export function sum<Item>(items: Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

export function meanStrength(tests: Test[]): number | null {
  const strengths = tests.flatMap(({ strength }) => strength ?? []);
  return strengths.length > 0 ? sum(strengths, Number) / strengths.length : null;
}

/** `Object.entries`, keeping the type of the keys. */
export function entries<Key extends string, Value>(record: Record<Key, Value>): [Key, Value][] {
  return Object.entries(record) as [Key, Value][];
}
