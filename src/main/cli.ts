#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { runCli } from './commands/dispatch.js';

/**
 * V8 optimises each thread's copy of the code, on cores that the threads need themselves. Left alone, that is a quarter
 * of a scan of any size. The flags hold for the whole process, so this is for the command and never for the library.
 */
function optimiseLess(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // Later versions of V8 have other defaults, and complain of a flag that they no longer know.
  if (!process.versions.v8.startsWith('11.')) return;
  setFlagsFromString('--interrupt-budget=600000');
  setFlagsFromString('--wasm-tiering-budget=200000000');
}

// A changed flag voids the compiled code that Node ships with, so the first thread starts before any is changed.
process.once('worker', (thread) => thread.once('online', optimiseLess));

runCli(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
