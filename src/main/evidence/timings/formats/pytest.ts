import type { Format, XmlElement } from '../report.js';
import { readJunit } from './junit.js';

const TEST_MODULE = /^test_[a-z0-9_]|_test$/;
/** What pytest puts after a test's name: the id of its parameters, and its xdist group. */
const CASE_ID = /[[@].*$/s;

/** pytest's JUnit XML. Each case is given its file and full title, and then read as plain JUnit. */
export const readPytest: Format<XmlElement> = (root, path) => {
  const suites = root.tag === 'testsuite' ? [root] : root.children;
  if (root.attributes.name !== 'pytest tests' && !suites.some(isPytestSuite)) return null;
  const cases = suites.flatMap(({ children }) => children.filter(({ tag }) => tag === 'testcase').map(located));
  return readJunit({ tag: 'testsuite', attributes: {}, children: cases }, path);
};

/** A project may rename the suite. */
function isPytestSuite({ attributes, children }: XmlElement): boolean {
  const isPython = ({ attributes: { classname = '', name = '', file = '' } }: XmlElement): boolean =>
    file.endsWith('.py') || (/^test\w*(?:\[|$)/.test(name) && /(?:^|\.)test_\w+(?:\.[A-Z]\w*)*$/.test(classname));
  return attributes.name === 'pytest' || children.some(isPython);
}

function located(testcase: XmlElement): XmlElement {
  const { classname = '', name = '', file } = testcase.attributes;
  // A module that could not be collected is a case without a class, named after the module.
  const steps = (classname || name).split('.');
  const depth = classname ? moduleDepth(steps, file) : steps.length;
  const attributes = {
    ...testcase.attributes,
    file: `${steps.slice(0, depth).join('/')}.py`,
    classname: '',
    name: [...steps.slice(depth), name.replace(CASE_ID, '')].join('::'),
  };
  return { ...testcase, attributes };
}

/**
 * How many steps of `tests.test_cart.TestTotal` name the module. Only xunit1 states a file, and for an inherited
 * test that is the file of the base class.
 */
function moduleDepth(steps: string[], file: string | undefined): number {
  const stated = file?.replace(/\.py$/, '').split(/[\\/.]/) ?? [];
  if (stated.length > 0 && stated.every((step, index) => step === steps[index])) return stated.length;
  const named = steps.findLastIndex((step) => TEST_MODULE.test(step));
  const firstClass = steps.findIndex((step, index) => index > named && index > 0 && /^_?[A-Z]/.test(step));
  // Only a folder is followed by `tests`, the name that Django gives a module of tests.
  if (named >= 0 && steps[named + 1] !== 'tests') return named + 1;
  return firstClass < 0 ? steps.length : firstClass;
}
