// pytest 9.0 and unittest 3.11 were run on the forms that need no other package.
import { describe, expect, it } from 'vitest';
import { examine } from './project.js';

const HEAD = `import asyncio, contextlib, threading, pytest, pytest_check
from aws_cdk.assertions import Template
from numpy.testing import assert_equal
from helpers import each_row, refuses, balances
`;
const HELPERS = `import pytest
def each_row(case):
    with case.subTest(): case.assertEqual(total(), 2)
def refuses():
    with pytest.raises(KeyError): pay()
def balances(): assert total() == 2
@pytest.fixture
def nothing(): pass`;

async function canFail(body, above = '') {
  const lines = body.replaceAll('\n', '\n        ');
  const test = `${HEAD}${above}\nclass TestPay:\n    async def test_it(self, subtests, check, stack):\n        ${lines}\n`;
  const { tests } = await examine({ 'tests/test_pay.py': test, 'tests/helpers.py': HELPERS });
  expect(tests).toHaveLength(1);
  return tests[0].canFail;
}

const swallowed = (code) => `try:\n    ${code}\nexcept Exception:\n    pass`;

describe('under a handler that drops errors', () => {
  it.each([
    'with self.subTest(n=1): self.assertEqual(total(), 2)',
    'with subtests.test("a"): assert total() == 2',
    'with check: assert total() == 2',
    'check.equal(total(), 2)',
    'pytest_check.equal(total(), 2)',
    'pytest.assume(total() == 2)',
    'self.addCleanup(self.assertEqual, total(), 2)',
    'each_row(self)',
    'refuses()',
  ])('`%s` still fails', async (code) => {
    expect(await canFail(swallowed(code))).toBe(true);
  });

  it.each([
    swallowed('balances()'),
    swallowed('with lock: assert total() == 2'),
    `with self.subTest():\n    ${swallowed('assert total() == 2').replaceAll('\n', '\n    ')}`,
  ])('%j does not', async (code) => {
    expect(await canFail(code)).toBe(false);
  });
});

it.each([
  ['Template.from_stack(stack).has_output("Url", {})', 'Template.from_stack(stack)'],
  ['t = Template.from_stack(stack)\nt.has_resource("Queue", {})', 't = Template.from_stack(stack)\nt.to_json()'],
  ['stack.resource_count_is("Queue", 1)', 'stack.has_output("Url")'],
  ['rows().should.be.empty', 'rows().should.equal'],
  ['total() | should.equal(2)', 'total() | extra()'],
  ['yield assert_equal, total(), 2', 'yield pay, 2'],
  ['done = asyncio.Event()\npay(done.set)\nawait done.wait()', 'done = asyncio.Event()\ndone.set()\nawait done.wait()'],
  ['done = threading.Event()\npay(done.set)\ndone.wait()', 'done = threading.Event()\npay(done.set)\ndone.wait(1)'],
  ['f = loop.create_future()\npay(f.set_result)\nawait f', 'f = pay()\nawait f'],
  ['q = asyncio.Queue()\npay(q)\nawait q.get()', 'q = {}\npay(q)\nq.get("a")'],
  [
    'await asyncio.wait_for(stack.ready(), 1)',
    'try: await asyncio.wait_for(pay(), 1)\nexcept asyncio.TimeoutError: close()',
  ],
  ['await stack.ready.wait()', 'async def hold(): await stack.ready.wait()\npay(hold)'],
])('%j can fail, and %j cannot', async (sound, idle) => {
  expect(await canFail(sound)).toBe(true);
  expect(await canFail(idle)).toBe(false);
});

it('follows a template through a fixture', async () => {
  const fixture = (value) => `@pytest.fixture\ndef stack(): return ${value}`;
  expect(await canFail('stack.has_output("Url", {})', fixture('Template.from_stack(app)'))).toBe(true);
  expect(await canFail('stack.has_output("Url", {})', fixture('Stack(app)'))).toBe(false);
});

it.each([
  ['@pytest.mark.filterwarnings("ignore::UserWarning", "error")', true],
  ['pytestmark = pytest.mark.filterwarnings("error::UserWarning")', true],
  ['@pytest.mark.filterwarnings("ignore")', false],
])('under `%s`, that a warning fails a test is %s', async (mark, wanted) => {
  expect(await canFail('pay()', mark)).toBe(wanted);
});
