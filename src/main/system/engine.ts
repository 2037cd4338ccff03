import { setFlagsFromString } from 'node:v8';

/** A changed flag voids the compiled code that Node ships with, which would slow the start of a short run. */
const LONG_RUN_MS = 800;

/**
 * Each thread optimises its own copy of the code, on cores that the threads need themselves. Left alone, that is a
 * quarter of a large scan. The flags hold for the whole process, so this is for the command and never for the library.
 */
export function tuneEngineForLongRun(): void {
  setTimeout(() => {
    setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
    // Later versions of V8 have no such flag, and would complain of it.
    if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=600000');
  }, LONG_RUN_MS).unref();
}
