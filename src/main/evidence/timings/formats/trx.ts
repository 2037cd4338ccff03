import { groupBy } from '../../../../shared/collections.js';
import { InputError } from '../../../../shared/errors.js';
import type { Timing } from '../../../../shared/signals.js';
import { stepsOf } from '../../matching/titles.js';
import { type Format, WHAT, type XmlElement } from '../report.js';

const FAILED = /^(?:Failed|Error|Timeout|Aborted)$/;
const NOT_RUN = /^(?:NotExecuted|NotRunnable|Inconclusive|Pending)$/;
/** As .NET writes a time span: `[days.]hh:mm:ss[.fffffff]`. */
const DURATION = /^(?:(\d+)\.)?(\d+):(\d\d):(\d\d(?:\.\d+)?)$/;

/** What `dotnet test --logger trx` writes. It names no file, so cases are found by their class and method. */
export const readTrx: Format<XmlElement> = (root, path) => {
  if (root.tag !== 'TestRun') return null;
  const methods = new Map(
    under(root, 'TestDefinitions', 'UnitTest').map(({ attributes, children }) => [
      attributes.id,
      children.find(({ tag }) => tag === 'TestMethod')?.attributes,
    ]),
  );
  // The result of a data-driven test holds those of its rows, and has their total.
  const cases = under(root, 'Results', 'UnitTestResult').map(({ attributes }) => {
    const method = methods.get(attributes.testId);
    const name = bareName(method?.name ?? attributes.testName ?? '');
    // Older runners add the assembly to the class, and the class to the method.
    const className = bareName(method?.className ?? '').replace(/,.*/, '');
    const fullName = className && !name.startsWith(`${className}.`) ? `${className}.${name}` : name;
    return { className, fullNames: [fullName], name: name.split('.').at(-1), timing: timingOf(attributes, path) };
  });
  return [...groupBy(cases, ({ className }) => className).values()].map((ofClass) => ({
    file: null,
    cases: ofClass.map(({ className: _, ...reported }) => reported),
  }));
};

function under(root: XmlElement, section: string, tag: string): XmlElement[] {
  const sections = root.children.filter((child) => child.tag === section);
  return sections.flatMap(({ children }) => children.filter((child) => child.tag === tag));
}

/** Without a row's arguments or a generic's types, and with a dot before a nested class. */
function bareName(name: string): string {
  return stepsOf(name).join('.');
}

function timingOf({ outcome = '', duration = '00:00:00' }: XmlElement['attributes'], path: string): Timing | null {
  if (NOT_RUN.test(outcome)) return null;
  const parts = DURATION.exec(duration);
  if (!parts)
    throw new InputError(`the ${WHAT} ${path} has duration=${JSON.stringify(duration)}, which is not a time.`);
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = parts.slice(1).map((part) => Number(part ?? 0));
  return { durationMs: (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000, failed: FAILED.test(outcome) };
}
