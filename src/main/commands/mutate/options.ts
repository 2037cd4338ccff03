/** What `useless mutate` was asked to do, for any language. */
export interface MutateOptions {
  /** The package to mutate, as an absolute real path. */
  root: string;
  /** Git pathspecs, relative to the root, that select the sources. Empty means the language's default. */
  mutate: string[];
  /** With `--flagged`, the only sources to mutate, relative to the root. Otherwise null. */
  only: ReadonlySet<string> | null;
  /** The most mutants to run; Infinity for all. */
  max: number;
  /** The same seed draws the same sample of the same mutants. */
  seed: number;
  /** With `none`, every test runs against every mutant. */
  coverage: 'suite' | 'none';
  /** A regular expression that selects the tests: by id in Swift, by file in JavaScript. */
  filter: string | undefined;
  /** How long one run of the tests may take. */
  timeoutMs: number;
  /** Where the report goes, as an absolute path. */
  out: string;
  /** Go on from the mutants that an interrupted run finished. */
  resume: boolean;
  /** Replaces the line of progress. */
  show(status: string): void;
}
