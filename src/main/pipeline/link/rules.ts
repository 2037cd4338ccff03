/** How the files of one language find each other in one checkout. Paths are relative to its top. */
export interface LinkRules {
  /** The file of the checkout that an import leads to. */
  resolve(from: string, specifier: string): string | undefined;
  /** The file that a test is named after. `imported` lists what the test imports. */
  namesake(test: string, imported: string[]): string | undefined;
  /**
   * The test-side files whose definitions `from` can name without importing them, as a `global` or `method` target.
   * Files with the same companions must get the same array, which is then indexed once.
   */
  companions?(from: string): readonly string[] | undefined;
}
