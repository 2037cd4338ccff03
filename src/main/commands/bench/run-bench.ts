import type { BenchResult } from '../../../store/bench/result.js';
import type { BenchOptions } from './with-bench.js';

/** How well the rules predict each case's mutants, in the manifest's order. */
export async function runBench(manifestPath?: string, options: BenchOptions = {}): Promise<BenchResult[]> {
  // Most users of the library never run a benchmark, and should not load DuckDB for it.
  const { withBench } = await import('./with-bench.js');
  const { readFigures } = await import('../../../store/bench/figures.js');
  return withBench(manifestPath, options, readFigures);
}
