import type { Progress } from '../../corpus/run.js';
import { counted } from '../text.js';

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
      msLeft > 0 && `about ${roughly(msLeft / 1000)} left`,
    ]
      .filter(Boolean)
      .join(' · ');
  };
}

export function repositories(count: number): string {
  return `${count} ${count === 1 ? 'repository' : 'repositories'}`;
}

function roughly(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
