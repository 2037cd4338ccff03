import { uselessWith } from '../../../support/cli.js';
import { type Files, makeRepo } from '../../../support/repo.js';

/** A run of this project's own CI must not lend its pull request to the repositories of the tests. */
export const ENV = { PATH: process.env.PATH };

export function review(cwd: string, ...args: string[]) {
  return uselessWith(ENV, cwd, 'review', ...args);
}

export async function reviewJson(cwd: string, ...args: string[]) {
  const { stdout, stderr } = await review(cwd, '--format', 'json', ...args);
  if (stdout === '') throw new Error(stderr);
  return JSON.parse(stdout);
}

/** A repository with `before` committed and `after` in its working tree. Null deletes a file. */
export function changed(before: Files, after: Record<string, string | null>) {
  const repo = makeRepo(before, { commit: true });
  for (const [path, content] of Object.entries(after)) {
    if (content === null) repo.remove(path);
    else repo.write({ [path]: content });
  }
  return repo;
}

/** `weakened`, or `weakened!` if it gates. */
export function kindsOf(changes: { kind: string; gates: boolean }[]): string[] {
  return changes.map(({ kind, gates }) => (gates ? `${kind}!` : kind));
}

export const CART = 'export const total = (prices) => prices.reduce((a, b) => a + b, 0);\n';

export function cartTest(body: string, title = 'adds prices'): string {
  return `import { total } from '../src/cart.js';\n\nit('${title}', () => {\n  ${body}\n});\n`;
}

export const EXACT = 'expect(total([2, 3])).toBe(5);';
export const WEAK = 'expect(total([2, 3])).toBeDefined();';
export const SHOP = { 'src/cart.js': CART, 'test/cart.test.js': cartTest(EXACT) };
