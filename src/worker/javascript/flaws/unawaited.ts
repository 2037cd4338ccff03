import type { Flaw } from '../../../shared/facts.js';
import { ancestor, find, type Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import { fixedValueOf } from '../constants.js';
import { isDone, isLocator } from '../implicit.js';
import type { Script } from '../script.js';
import { argumentsOf, isFunction, parametersOf } from '../syntax.js';
import { flawAt, isCounted, type Surroundings } from './surroundings.js';

const ASYNC_WORD = /^(?:resolves|rejects|eventually)$/;
const ASYNC_MATCHER =
  /(?:^|\.)(?:rejects|doesNotReject|assertRejects|(?:not)?[tT]hrowsAsync|rejected|rejectedWith|fulfilled)$/;
const RETRYING_MATCHER =
  /^to(?:Be(?:Visible|Hidden|Checked|Enabled|Disabled|Editable|Focused|Attached)|Have(?:Text|URL|Title|Count|Value|Attribute|Class|CSS|Screenshot)|ContainText)$/;

/** An asynchronous assertion that nothing waits for. It is dead only where the test is sure to end first. */
export function unawaitedFlaw(check: Check, surroundings: Surroundings): Flaw | undefined {
  const { script, traits } = surroundings;
  if (check.style === 'request') return unsentRequest(check, script);
  const { node, matcher } = check;
  if (node.parent?.type !== 'expression_statement' || matcher === 'notify' || !isAsync(check, surroundings))
    return undefined;
  const isLost = !traits.waitsForAssertions && endsAtOnce(node, surroundings);
  const detail = `\`${script.source.quote(node)}\` is neither awaited nor returned${isLost ? ', so a failure comes after the test has passed' : ''}`;
  return flawAt(node, 'unawaited-assertion', detail, isLost ? 'span' : 'nothing', script);
}

function isAsync({ node, words, matcher, subject, style, meaning }: Check, { script, runners }: Surroundings): boolean {
  // bun runs these to the end before it returns, and a type has no time.
  if ((runners.length === 1 && runners[0] === 'bun') || meaning === 'type') return false;
  if ((style !== 'assert' && words.some((word) => ASYNC_WORD.test(word))) || ASYNC_MATCHER.test(matcher)) return true;
  if (/^expect(?:Async|\.poll)\(/.test(script.text(node))) return true;
  const value = subject && fixedValueOf(subject, script);
  const isPage =
    value && (value.type === 'call_expression' ? isLocator(script.call(value), script) : script.text(value) === 'page');
  return Boolean(isPage) && RETRYING_MATCHER.test(matcher);
}

/** Nothing keeps the test going after `node`, so that a late failure has no test to fail. */
function endsAtOnce(node: Node, surroundings: Surroundings): boolean {
  const { script, known } = surroundings;
  const body = ancestor(node, isFunction);
  // A count of assertions comes up short when one settles late.
  if (!body || !known.testBodies.has(body) || isCounted(body, surroundings)) return false;
  const [first] = parametersOf(body);
  const binding = first?.type === 'identifier' ? script.scopes.lookUp(first) : undefined;
  const waits = (later: Node): boolean =>
    later.start > node.end && /^(?:await_expression|return_statement)$/.test(later.type);
  const loop = ancestor(node, (above) => above === body || /^(?:for|while)/.test(above.type));
  return !(binding && isDone(binding, known)) && !find(body, waits) && loop === body;
}

/** supertest sends nothing until its chain is ended, awaited or given a callback. */
function unsentRequest({ node }: Check, script: Script): Flaw | undefined {
  // The check's own node starts at `.expect`; the call is its parent's child.
  const call = node.parent?.children.find(({ end }) => end === node.end);
  if (call?.parent?.type !== 'expression_statement') return undefined;
  const { module, calls } = script.call(call).callee;
  const args = [...calls, call].slice(1).flatMap(argumentsOf);
  const mayBeCallback = (arg: Node): boolean =>
    !/^(?:string|template_string|number|regex|object|array)$/.test(arg.type);
  // A request that a variable holds may be sent later.
  const isKept = (calls[0]?.start ?? 0) < call.start;
  if (module !== 'supertest' || isKept || args.some(mayBeCallback)) return undefined;
  return flawAt(
    call,
    'unawaited-assertion',
    'the request is never ended, awaited or returned, so it is not sent',
    'span',
    script,
  );
}
