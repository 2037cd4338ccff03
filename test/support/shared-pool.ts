/**
 * A stand-in for pipeline/pool.ts that keeps one real pool open for a whole test file. Starting a thread and loading
 * its grammar takes longer than scanning a tiny repository.
 */
import { afterAll, vi } from 'vitest';
import type { Extract } from '../../src/main/pipeline/pool.js';

const real = await vi.importActual('../../src/main/pipeline/pool.js');

let extract: Extract;
let release: () => void;
const running = real.withPool({ lazy: true }, (shared) => {
  extract = shared;
  return new Promise((resolve) => {
    release = resolve;
  });
});

afterAll(() => {
  release();
  return running;
});

/** A test that brings its own thread script gets a pool of its own. */
export const withPool = (options, work) => (options.entry ? real.withPool(options, work) : work(extract));
