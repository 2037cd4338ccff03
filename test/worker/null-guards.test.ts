import { beforeAll, expect, test } from 'vitest';
import { extractFacts, initAst } from '../../src/index.js';

const WRAPPERS = {
  ts: (body) => `test('a', () => { let user = load(); ${body} });`,
  py: (body) => `def test_a():\n    user = load()\n    ${body}\n`,
  cs: (body) => `public class ATests { [Fact] public void A() { var user = Load(); ${body} } }`,
  swift: (body) => `final class ATests: XCTestCase { func testA() { let user = load(); ${body} } }`,
};

beforeAll(initAst);

test.each([
  ['ts', "expect(user).toBeDefined(); expect(user?.name).toBe('Ann');", 0],
  ['ts', "expect(user).not.toBeNull(); expect(user).toMatchObject({ name: 'Ann' });", 0],
  ['ts', 'expect(user).toBeTruthy(); expect(user!.tags).toHaveLength(2);', 0],
  ['ts', "expect(user).toBeDefined(); expect(username).toBe('Ann');", 1],
  ['ts', "expect(user).toBeDefined(); expect(other.user).toBe('Ann');", 1],
  ['ts', "expect(user.name).toBe('Ann'); expect(user).toBeDefined();", 1],
  ['ts', 'expect(user).toBeDefined(); expect(user.name).toBeDefined();', 2],
  ['ts', "expect(user).toBeDefined(); user = load(); expect(user.name).toBe('Ann');", 1],
  ['ts', "expect(user).toBeDefined(); }); test('b', () => { expect(user.name).toBe('Ann');", 1],
  ['py', "assert user is not None; assert user['name'] == 'Ann'", 0],
  ['py', "assert user is not None; assert other == 'Ann'", 1],
  ['cs', 'Assert.NotNull(user); Assert.Equal("Ann", user!.Name);', 0],
  ['cs', 'user.Should().NotBeNull(); user.Name.Should().Be("Ann");', 0],
  ['cs', 'Assert.NotNull(user); Assert.Equal("Ann", other.Name);', 1],
  ['swift', 'XCTAssertNotNil(user); XCTAssertEqual(user?.name, "Ann")', 0],
  ['swift', 'XCTAssertNotNil(user); XCTAssertEqual(other.name, "Ann")', 1],
])('in %s, %s has %i weak', (extension, body, weak) => {
  const { assertions } = extractFacts(`test_a.${extension}`, WRAPPERS[extension](body));
  expect(assertions.filter((assertion) => assertion.weak)).toHaveLength(weak);
});
