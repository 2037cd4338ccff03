/** What the calls of JavaScript's libraries give back, and when they run a callback. */
import type { Claim } from '../analysis/checks.js';
import type { Deferral } from '../flaws/context.js';
import { find, type Node } from '../parse/tree.js';
import type { Call, Script } from './file.js';
import { isLocator } from './implicit.js';
import type { RunnerTraits } from './libraries.js';
import { isFunction, operatorOf, parametersOf, unwrap } from './syntax.js';
import { isAsyncFunction } from './view.js';

const GIVES_NULL = /^(?:queryBy[A-Z]\w*|querySelector|getElementById|closest|getAttribute)$/;
const GIVES_NULL_ON = /(?:(?:local|session)Storage\.getItem|(?:headers|searchParams)\.get)$/;
const GIVES_LIST = /^(?:queryAllBy[A-Z]\w*|querySelectorAll|getElementsBy\w+)$/;
const GIVES_BOOLEAN = /^(?:includes|startsWith|endsWith|hasOwnProperty|hasAttribute|isArray|existsSync)$/;
const ASYNC_IN_BROWSER =
  /^(?:is(?:Visible|Hidden|Enabled|Disabled|Checked|Editable|Displayed|Existing)|textContent|inner(?:Text|HTML)|inputValue|getAttribute|count|title|content|all\w*|evaluate|boundingBox|waitFor\w*|\$\$?(?:eval)?)$/;
const DRIVES_BROWSER = /playwright|puppeteer|@wdio/;
const WRAPS_ELEMENTS = /["'](?:enzyme|@vue\/test-utils)["']/;
const TIMER = /^(?:set(?:Timeout|Interval|Immediate)|requestAnimationFrame|queueMicrotask|process\.nextTick)$/;
/** With these, the runner or the test itself runs what is pending. */
const CONTROLS_TIME = /FakeTimers|fakeAsync|waitForAsync|\bclock\b|mock\.timers|\bcy\.|\$digest|\$apply|\$httpBackend/i;

/** Why a call never gives what a claim of presence rules out. */
export function whyPresent(node: Node, { absent, left }: Claim, script: Script): string | undefined {
  if (node.type !== 'call_expression') return undefined;
  const call = script.call(node);
  const { name, callee, args } = call;
  if (isLocator(call, script)) return 'a locator is an object, whether or not its element exists';
  if (callee.from === 'global' && callee.path[0] === 'cy') return 'a Cypress chain is an object, whatever it finds';
  const written = script.text(node.children[0]);
  // `a?.b()` may be undefined, and a project's own function may give anything.
  if (
    written.includes('?.') ||
    (callee.specifier.startsWith('.') && callee.calls.length === 0 && !/By[A-Z]/.test(name))
  ) {
    return undefined;
  }
  if (givesPromise(call, script)) return `\`${name}\` returns a promise, which is not awaited`;
  const isAngularQuery = /^By\./.test(script.text(args[0]));
  if (GIVES_LIST.test(name) || (name === 'queryAll' && isAngularQuery) || (name === 'filter' && isArrow(args[0]))) {
    return `\`${name}\` returns a list, even an empty one`;
  }
  const findsWrapper = /^find(?:All)?(?:Component)?$/.test(name) && /wrapper/i.test(written) && !isFunction(args[0]);
  if (findsWrapper && script.source.mentions(WRAPS_ELEMENTS)) return `\`${name}\` returns a wrapper, even an empty one`;
  // Under `!=`, null is undefined too.
  const isLoose = left.parent?.type === 'binary_expression' && /^[=!]=$/.test(operatorOf(left.parent, script.source));
  if (absent !== 'undefined' || isLoose) return undefined;
  const isMatch = name === 'match' && args[0]?.type === 'regex';
  if (GIVES_NULL.test(name) || GIVES_NULL_ON.test(written) || isMatch || (name === 'query' && isAngularQuery)) {
    return `\`${name}\` returns null when nothing matches`;
  }
  return GIVES_BOOLEAN.test(name) ? `\`${name}\` returns true or false` : undefined;
}

function isArrow(node: Node | undefined): boolean {
  return node?.type === 'arrow_function';
}

function givesPromise({ callee, name, chain }: Call, script: Script): boolean {
  if (/^find(?:All)?By(?:Text|Role|TestId|LabelText|PlaceholderText|AltText|DisplayValue)$/.test(name)) {
    return script.source.mentions(/testing-library/);
  }
  if (callee.from === 'global' && /^(?:fetch|Promise\.(?:all\w*|any|race|resolve))$/.test(chain)) return true;
  if (
    callee.calls.length === 0 &&
    (callee.module === 'fs/promises' || (callee.module === 'fs' && /^promises\./.test(chain)))
  ) {
    return true;
  }
  if (!ASYNC_IN_BROWSER.test(name) || !script.source.mentions(DRIVES_BROWSER)) return false;
  const receiver = callee.calls.at(-1);
  const isOnPage = /^(?:page|frame)$/.test(callee.path.at(-2) ?? callee.written);
  return isOnPage || (receiver !== undefined && callee.calls.some((each) => isLocator(script.call(each), script)));
}

/** The callbacks that a statement of a test hands on and then leaves to themselves. */
export function deferralsOf(statement: Node, test: Node, script: Script, traits: RunnerTraits): Deferral[] {
  const written = statement.type === 'expression_statement' ? statement.children[0] : undefined;
  const node = written && /^void\b/.test(script.text(written)) ? written.children[0] : written;
  if (node?.type !== 'call_expression') return [];
  const { name, chain, args, callee } = script.call(node);
  const isTimer = callee.from === 'global' && TIMER.test(chain);
  // A rejection that nothing handles fails the whole run under some runners.
  const mayFailRun = !isTimer && traits.waitsForAssertions;
  const defer = (callbacks: Node[], by: string, fate: Deferral['fate']): Deferral[] =>
    callbacks.length === 0 || endsByCallback(test, script) || script.source.mentions(CONTROLS_TIME)
      ? []
      : callbacks.map((callback) => ({ callback, by, fate, mayFailRun }));
  const isAsync = (fn: Node) => isAsyncFunction(fn, script);

  if (isTimer) return defer(args.slice(0, 1).filter(isFunction), name, 'runs-later');
  if (/^(?:forEach|map)$/.test(name)) return defer(args.filter(isAsync), name, 'promise-dropped');
  if (name === 'waitFor' && /testing-library|vitest/.test(callee.module)) {
    return defer(args.slice(0, 1).filter(isFunction), name, 'promise-dropped');
  }
  const called = unwrap(node.children[0] ?? node);
  if (isAsync(called)) return defer([called], 'async', 'promise-dropped');
  const links = [];
  for (let link = node; link.type === 'call_expression' && /^(?:then|catch|finally)$/.test(script.call(link).name); ) {
    links.push(...script.call(link).args.filter(isFunction));
    link = link.children[0]?.children[0] ?? statement;
  }
  return defer(links, 'then', 'runs-later');
}

/** The test takes `done`, or a context with which it can say that it is over. */
function endsByCallback(test: Node, script: Script): boolean {
  const isContext = (node: Node) => node.type === 'this';
  return (
    parametersOf(test).some(({ type }) => type === 'identifier') ||
    /\bdone\b/.test(script.text(test)) ||
    !!find(test, isContext)
  );
}
