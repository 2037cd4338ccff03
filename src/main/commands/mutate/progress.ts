import { timeLeft } from '../../output/progress.js';

/** Words the progress of the mutants. Call it when the first is about to run, with those an earlier run finished. */
export function mutantProgress(total: number, doneBefore = 0, now = Date.now): (done: number) => string {
  const start = now();
  return (done) => {
    const status = `${done} of ${total} mutants tested`;
    if (done <= doneBefore || done >= total) return status;
    const msEach = (now() - start) / (done - doneBefore);
    return `${status}, ${timeLeft(msEach * (total - done))}`;
  };
}
