import { expect, test } from 'vitest';
import { examineRepo } from '../../../src/main/pipeline/examine.js';
import { withPool } from '../../../src/main/pipeline/pool.js';
import { makeRepo } from '../../support/repo.js';
import { SHOP } from '../commands/scan/shop.js';

const namesOf = ({ record }) => record.files.map((file) => file.signals.file);

test('one pool serves several repositories at once', async () => {
  const roots = [makeRepo(SHOP).root, makeRepo({ 'a.test.js': SHOP['test/mail.test.js'] }, { git: false }).root];
  const examined = await withPool({}, (extract) => Promise.all(roots.map((root) => examineRepo(extract, { root }))));
  expect(examined.map(namesOf)).toEqual([['test/cart.test.js', 'test/mail.test.js'], ['a.test.js']]);
});

test('a file whose extraction fails is unread, and the others keep their rows', async () => {
  const { root } = makeRepo(SHOP);
  const examined = await withPool({}, (extract) =>
    examineRepo(
      (task) => (task.file === 'test/mail.test.js' ? Promise.reject(new Error('no memory')) : extract(task)),
      {
        root,
      },
    ),
  );
  expect(namesOf(examined)).toEqual(['test/cart.test.js']);
  expect(examined.record.problems).toEqual([
    {
      file: 'test/mail.test.js',
      kind: 'unread',
      line: null,
      cause: 'its analysis failed: no memory',
      hidesTests: true,
    },
  ]);
});

test('a syntax error in production code is not reported', async () => {
  const { root } = makeRepo({ ...SHOP, 'src/cart.js': `${SHOP['src/cart.js']}const = ;\n` });
  const { record } = await withPool({}, (extract) => examineRepo(extract, { root }));
  expect(record.problems).toEqual([]);
});

test('history is read only when asked for', async () => {
  const { root } = makeRepo(SHOP, { commit: true });
  const examined = await withPool({}, (extract) =>
    Promise.all([false, true].map((churn) => examineRepo(extract, { root, churn }))),
  );
  expect(examined.map(({ record }) => record.files[0].signals.testCommits)).toEqual([null, 1]);
});
