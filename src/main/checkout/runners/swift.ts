/** A test target runs the tests of every file that it compiles, whatever the file or its folder is called. */
import { posix } from 'node:path';
import type { Checkout } from '../checkout.js';
import { textOrEmpty } from '../text.js';
import { folderAboveFixtures, isSampleProject } from './fixture-folders.js';
import type { RunnerRules } from './runner-rules.js';
import { packageOf, targetsAround } from './swift-package.js';

/** Xcode notes the name beside each file that a target compiles. */
const COMPILED = /\/\* ([^*\n]+\.swift) in Sources \*\//g;

export function swiftRunnerRules(checkout: Checkout): RunnerRules {
  const projects = [...checkout.files].filter(
    (path) => path.endsWith('.xcodeproj/project.pbxproj') && !isSampleProject(checkout, path),
  );
  const samples = [...checkout.files]
    .filter((path) => path.endsWith('.xcodeproj/project.pbxproj') && !projects.includes(path))
    .map((path) => `${posix.dirname(posix.dirname(path))}/`);
  const inXcode = new Set(
    projects.flatMap((path) => [...textOrEmpty(checkout, path).matchAll(COMPILED)].map(([, name]) => name)),
  );

  function collects(path: string): boolean | undefined {
    const manifest = packageOf(checkout, path)?.manifest;
    if ((manifest && isSampleProject(checkout, manifest)) || samples.some((folder) => path.startsWith(folder)))
      return false;
    const answers = targetsAround(checkout, path).map((target) => target.compiles(path));
    if (answers.includes(true)) return true;
    if (answers.includes(undefined)) return undefined;

    const above = folderAboveFixtures(checkout, path);
    // What a package leaves out, such as the tests that need a host application, an Xcode project may still compile.
    if (inXcode.has(posix.basename(path))) return above?.includes('Test') || undefined;
    if (answers.length > 0) return false;
    return /[^/]Tests\//.test(above ?? '') || undefined;
  }
  return { collects, settingsFor: () => undefined };
}
