const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Cleans up when this process exits or is interrupted. Returns the function that calls it off. */
export function onExit(cleanUp: () => void): () => void {
  const onInterrupt = (signal: NodeJS.Signals) => {
    cleanUp();
    stopWatching();
    process.kill(process.pid, signal);
  };
  const stopWatching = () => {
    for (const signal of INTERRUPTS) process.off(signal, onInterrupt);
    process.off('exit', cleanUp);
  };
  // Libraries that clean up too end the process only if theirs is the last listener left.
  for (const signal of INTERRUPTS) process.prependListener(signal, onInterrupt);
  process.on('exit', cleanUp);
  return stopWatching;
}
