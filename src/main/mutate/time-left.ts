/** Words the progress of the mutants. Call it when the first is about to run, with those an earlier run finished. */
export function mutantProgress(total: number, doneBefore = 0, now = Date.now): (done: number) => string {
  const start = now();
  return (done) => {
    const status = `${done} of ${total} mutants tested`;
    if (done <= doneBefore || done >= total) return status;
    const msEach = (now() - start) / (done - doneBefore);
    return `${status}, about ${roughly(msEach * (total - done))} left`;
  };
}

function roughly(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return `${Math.ceil(ms / 1000)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
