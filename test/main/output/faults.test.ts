import { expect, test } from 'vitest';
import { faultLines } from '../../../src/main/output/faults.js';

test('a diff of code that is indented with tabs keeps its shape', () => {
  const before = ['\tif (ready) {', '\t\tstart()', '\t}'];
  const fault = { file: 'a.js', line: 2, change: '`run()` does nothing', before, after: [] };
  expect(faultLines(fault, 'passes although')).toEqual([
    'a.js:2  passes although `run()` does nothing',
    '  - if (ready) {',
    '  -   start()',
    '  - }',
  ]);
});
