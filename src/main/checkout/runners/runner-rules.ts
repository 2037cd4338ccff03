/** What a project's own settings say about its test runner. They are read as data, and never run. */

import type { RunnerSettings } from '../../../shared/facts.js';

/** Paths are relative to the top of the checkout. */
export interface RunnerRules {
  /**
   * True if the runner loads the file to look for tests, whatever its name or folder. False if the runner's
   * settings leave it out. Undefined where the project does not say, so that the file's path decides.
   */
  collects(path: string): boolean | undefined;
  /** What the front end needs to know of the runner in order to read this file. */
  settingsFor(path: string): RunnerSettings | undefined;
  /** The files that the runner loads before this one, with the test code that they import. */
  setupFilesOf?(path: string): readonly string[];
  /** Whether the runner's settings name the file as a setup file, which makes it test code wherever it lies. */
  isSetupFile?(path: string): boolean;
}
