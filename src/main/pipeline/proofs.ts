/** Finds the scanned tests that a saved result of `useless prove` is about. */
import { hash } from 'node:crypto';
import { groupBy } from '../../shared/collections.js';
import type { MatchedProof, SavedTest } from '../../shared/proof.js';
import type { FileRecord } from '../../shared/records.js';
import { type Checkout, repoPath } from '../checkout/checkout.js';
import { textOrEmpty } from '../checkout/text.js';
import { counted } from '../output/wording.js';

/** A test is known by its name and its text, so a result follows a test that moves in its file, and not one that is edited. */
export function matchProofs(checkout: Checkout, files: FileRecord[], saved: SavedTest[]) {
  const byFile = groupBy(saved, ({ file }) => file);
  const proofs: MatchedProof[] = [];
  for (const { file, units = [] } of files.map(({ signals }) => signals)) {
    if (!byFile.has(file)) continue;
    const waiting = groupBy(byFile.get(file) ?? [], ({ test, hash }) => `${hash} ${test}`);
    const lines = textOrEmpty(checkout, repoPath(checkout, file)).split('\n');
    for (const [index, { line, endLine, fullName }] of units.entries()) {
      const found = waiting.get(`${hashOfTest(lines.slice(line - 1, endLine).join('\n'))} ${fullName}`)?.shift();
      if (found) proofs.push({ ...found, line, unit: index + 1 });
    }
  }
  const stale = saved.length - proofs.length;
  const warning = `left out the proof of ${counted(stale, 'test')}: edited, removed or outside this scan since prove ran.`;
  return { proofs, warning: stale > 0 ? warning : null };
}

/** White space is left out, so that line endings and indentation do not make a result stale. */
export function hashOfTest(text: string): string {
  return hash('sha256', text.replace(/\s+/g, '')).slice(0, 12);
}
