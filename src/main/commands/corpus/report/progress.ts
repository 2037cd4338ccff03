import { timeLeft } from '../../../output/print.js';
import { counted, repositories } from '../../../output/wording.js';
import type { Progress } from '../update-all.js';

/** Words the progress of a run over `total` repositories that starts now. */
export function corpusProgress(total: number, now = Date.now): (progress: Progress) => string {
  const start = now();
  let [seen, scanned] = [0, 0];
  return ({ outcomes, cloning, files }) => {
    // Repositories that are unchanged take no time, and say nothing of those to come.
    for (; seen < outcomes.length; seen++) if (outcomes[seen]?.status === 'scanned') scanned++;
    const msLeft = scanned > 0 ? ((now() - start) / scanned) * (total - seen) : 0;
    return [
      `${seen} of ${repositories(total)}`,
      cloning > 0 && `cloning ${cloning}`,
      `${counted(files, 'file')} read`,
      msLeft > 0 && timeLeft(msLeft),
    ]
      .filter(Boolean)
      .join(' · ');
  };
}
