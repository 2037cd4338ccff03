/** Axes and bars reach at least this score, so that a healthy suite looks it. */
export const SHORTEST_SCALE = 50;

/** Unpacks the page's data, which data.ts describes, and lets each row know where it belongs. */
export async function loadReport() {
  const blocks = [...document.querySelectorAll('script[type="application/gzip"]')];
  const [head, ...repos] = await Promise.all(blocks.map(unpack));
  for (const repo of repos) connect(repo, head);
  return { ...head, repos };
}

function unpack(block) {
  const binary = atob(block.textContent);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function connect(repo, { enoughMutants }) {
  const files = new Map(repo.files.map((file) => [file.path, file]));
  for (const file of repo.files) {
    // Strength is fitted to the mutants of JavaScript and TypeScript.
    const isValidated = file.language === 'javascript';
    for (const row of [file, ...file.tests]) {
      const isMeasured = row.covered >= enoughMutants && row.killRate !== null;
      Object.assign(row, { repo, file, audit: [], isValidated, isMeasured });
    }
  }
  for (const finding of repo.audit) {
    const file = files.get(finding.file);
    Object.assign(finding, { repo, file });
    file.audit.push(finding);
    file.tests.find(({ line, title }) => line === finding.line && title === finding.test)?.audit.push(finding);
  }
}

/** What the page shows at the moment: all repositories, or the one with this name. */
export function scopeOf(report, name) {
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

export function isFile(row) {
  return row.file === row;
}

export function isFlagged(row) {
  return row.finding !== 'clean';
}

export function failsGate(row) {
  return row.audit.some(({ gates }) => gates);
}

export function sum(items, amountOf) {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

export function meanStrength(tests) {
  const rated = tests.filter(({ strength }) => strength !== null);
  return rated.length > 0 ? sum(rated, ({ strength }) => strength) / rated.length : null;
}
