/** `about 40 s left`, `about 3 h 19 min left`. */
export function timeLeft(ms: number): string {
  return `about ${roughly(ms)} left`;
}

function roughly(ms: number): string {
  if (ms < 90_000) return `${Math.ceil(ms / 1000)} s`;
  const minutes = Math.round(ms / 60_000);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
