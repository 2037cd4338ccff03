#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { runCli } from './commands/dispatch.js';

/** A changed flag voids the compiled code that Node ships with, which would slow the start of a short run. */
const LONG_RUN_MS = 800;

/**
 * Each thread optimises its own copy of the code, on cores that the threads need themselves. Left alone, that is a
 * quarter of a large scan. The flags hold for the whole process, so this is for the command and never for the library.
 */
function tuneEngineForLongRun(): void {
  setTimeout(() => {
    setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
    // Later versions of V8 have no such flag, and would complain of it.
    if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=600000');
  }, LONG_RUN_MS).unref();
}

tuneEngineForLongRun();
process.exitCode = await runCli(process.argv.slice(2));
