/** Vitest has no flag for a runner, but a reporter can change the settings of every project before any test starts. */

interface Config {
  runner?: string;
  pool?: string;
  include: string[];
  browser?: { enabled?: boolean };
  typecheck?: { enabled?: boolean };
  sequence: object;
  snapshotOptions: object;
  poolOptions?: Record<string, object>;
}

interface Vitest {
  config: Config;
  projects: { config: Config }[];
}

export function reporterFor(runner: string) {
  return class {
    onInit(vitest: Vitest): void {
      for (const { config } of [vitest, ...vitest.projects]) adjust(config, runner);
    }

    /** Only a file's own errors are of use: they say why none of its tests ran. */
    onTestModuleEnd(file: { errors(): { message: string }[] }): void {
      for (const { message } of file.errors()) console.error(`Error: ${message}`);
    }
  };
}

function adjust(config: Config, runner: string): void {
  // The plugin needs Node's own modules, so tests that run in a browser or another runtime are left out.
  if (config.browser?.enabled || !/^(?:forks|threads|vmForks|vmThreads)$/.test(config.pool ?? 'forks')) {
    config.include = [];
    return;
  }
  Object.assign(config, {
    runner,
    // A process for each file, so that a fault can poison or kill no other.
    pool: config.pool === 'threads' ? 'threads' : 'forks',
    isolate: true,
    maxWorkers: 1,
    minWorkers: 1,
    fileParallelism: false,
    includeTaskLocation: true,
    allowOnly: true,
    bail: 0,
    silent: true,
    onConsoleLog: () => false,
  });
  for (const options of Object.values(config.poolOptions ?? {})) {
    const one = { minForks: 1, maxForks: 1, minThreads: 1, maxThreads: 1 };
    Object.assign(options, one, { isolate: true, singleFork: false, singleThread: false });
  }
  Object.assign(config.typecheck ?? {}, { enabled: false });
  Object.assign(config.sequence, { shuffle: false });
  // A snapshot that is written under a fault would pass.
  Object.assign(config.snapshotOptions, { updateSnapshot: 'none' });
}
